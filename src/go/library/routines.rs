//! The library's functions. `facts.txt` has what the compiler makes of each.

/// A library function.
#[derive(Debug)]
pub(crate) struct Routine {
    /// `package.Name`, or `package.Type.Method`.
    pub(crate) path: &'static str,
    /// The minor number of its first release.
    pub(crate) since: u8,
    /// Its declaration after the name. A method's receiver is left out, and is called `self`.
    pub(crate) signature: &'static str,
    /// With none, `eval::natives` holds what it does.
    pub(crate) body: Option<&'static str>,
}

const fn native(path: &'static str, since: u8, signature: &'static str) -> Routine {
    Routine { path, since, signature, body: None }
}

/// A function needs a body in Go if it calls one that it is given, or if inlining it can put an array on the caller's
/// stack. There, the name of a `Feature` is a constant.
const fn in_go(path: &'static str, since: u8, signature: &'static str, body: &'static str) -> Routine {
    Routine { path, since, signature, body: Some(body) }
}

#[rustfmt::skip]
pub(crate) const ROUTINES: &[Routine] = &[
    native("fmt.Print", 8, "(...interface{}) (int, error)"),
    native("fmt.Println", 8, "(...interface{}) (int, error)"),
    native("fmt.Printf", 8, "(string, ...interface{}) (int, error)"),
    native("fmt.Sprint", 8, "(...interface{}) string"),
    native("fmt.Sprintln", 8, "(...interface{}) string"),
    native("fmt.Sprintf", 8, "(string, ...interface{}) string"),
    native("fmt.Errorf", 8, "(string, ...interface{}) error"),
    native("errors.New", 8, "(string) error"),
    native("errors.errorString.Error", 8, "() string"),

    native("slices.Clone", 21, "[S ~[]E, E any](S) S"),
    native("slices.Grow", 21, "[S ~[]E, E any](S, int) S"),
    native("slices.Clip", 21, "[S ~[]E, E any](S) S"),
    native("slices.Insert", 21, "[S ~[]E, E any](S, int, ...E) S"),
    native("slices.Delete", 21, "[S ~[]E, E any](S, int, int) S"),
    in_go("slices.DeleteFunc", 21, "[S ~[]E, E any](list S, goes func(E) bool) S", "
        kept := 0
        for at, next := range list {
            if goes(next) { continue }
            if kept < at { list[kept] = next }
            kept++
        }
        if ClearedTails { clear(list[kept:]) }
        return list[:kept]"),
    native("slices.Replace", 21, "[S ~[]E, E any](S, int, int, ...E) S"),
    native("slices.Compact", 21, "[S ~[]E, E comparable](S) S"),
    in_go("slices.CompactFunc", 21, "[S ~[]E, E any](list S, alike func(E, E) bool) S", "
        kept := 0
        for at := range list {
            if at > 0 && alike(list[at], list[at-1]) { continue }
            if kept < at { list[kept] = list[at] }
            kept++
        }
        if ClearedTails { clear(list[kept:]) }
        return list[:kept]"),
    native("slices.Concat", 22, "[S ~[]E, E any](...S) S"),
    in_go("slices.Repeat", 23, "[S ~[]E, E any](part S, times int) S", r#"
        if times < 0 { panic("cannot be negative") }
        total := len(part) * times
        if total < 0 || times > 0 && total/times != len(part) { panic("the result of (len(x) * count) overflows") }
        whole := make(S, total)
        for at := 0; at < total; at += len(part) { copy(whole[at:], part) }
        return whole"#),
    native("slices.Reverse", 21, "[S ~[]E, E any](S)"),
    native("slices.Contains", 21, "[S ~[]E, E comparable](S, E) bool"),
    in_go("slices.ContainsFunc", 21, "[S ~[]E, E any](list S, wanted func(E) bool) bool", "
        return -1 != slices.IndexFunc(list, wanted)"),
    native("slices.Index", 21, "[S ~[]E, E comparable](S, E) int"),
    in_go("slices.IndexFunc", 21, "[S ~[]E, E any](list S, wanted func(E) bool) int", "
        at := 0
        for at < len(list) && !wanted(list[at]) { at++ }
        if at == len(list) { at = -1 }
        return at"),
    native("slices.Equal", 21, "[S ~[]E, E comparable](S, S) bool"),
    in_go("slices.EqualFunc", 21, "[S ~[]E, T ~[]F, E, F any](a S, b T, alike func(E, F) bool) bool", "
        same := len(a) == len(b)
        for at := 0; same && at < len(a); at++ { same = alike(a[at], b[at]) }
        return same"),
    native("slices.Compare", 21, "[S ~[]E, E cmp.Ordered](S, S) int"),
    native("slices.Max", 21, "[S ~[]E, E cmp.Ordered](S) E"),
    native("slices.Min", 21, "[S ~[]E, E cmp.Ordered](S) E"),
    native("slices.Sort", 21, "[S ~[]E, E cmp.Ordered](S)"),
    native("slices.SortFunc", 21, "[S ~[]E, E any](S, func(E, E) int)"),
    native("slices.SortStableFunc", 21, "[S ~[]E, E any](S, func(E, E) int)"),
    native("slices.IsSorted", 21, "[S ~[]E, E cmp.Ordered](S) bool"),
    native("slices.BinarySearch", 21, "[S ~[]E, E cmp.Ordered](S, E) (int, bool)"),
    in_go("slices.CompareFunc", 21, "[S ~[]E, T ~[]F, E, F any](a S, b T, order func(E, F) int) int", "
        for at := 0; at < min(len(a), len(b)); at++ { if sign := order(a[at], b[at]); sign != 0 { return sign } }
        return max(-1, min(1, len(a)-len(b)))"),
    in_go("slices.MaxFunc", 21, "[S ~[]E, E any](list S, order func(E, E) int) E", r#"
        if len(list) == 0 { panic("slices.MaxFunc: empty list") }
        best := list[0]
        for _, next := range list[1:] { if order(next, best) > 0 { best = next } }
        return best"#),
    in_go("slices.MinFunc", 21, "[S ~[]E, E any](list S, order func(E, E) int) E", r#"
        if len(list) == 0 { panic("slices.MinFunc: empty list") }
        best := list[0]
        for _, next := range list[1:] { if order(next, best) < 0 { best = next } }
        return best"#),
    in_go("slices.IsSortedFunc", 21, "[S ~[]E, E any](list S, order func(E, E) int) bool", "
        left := len(list)
        for left > 1 && order(list[left-1], list[left-2]) >= 0 { left-- }
        return left <= 1"),
    in_go("slices.BinarySearchFunc", 21, "[S ~[]E, E, T any](list S, wanted T, order func(E, T) int) (int, bool)", "
        start, count := 0, len(list)
        for count > 0 {
            half := count / 2
            if order(list[start+half], wanted) >= 0 { count = half } else { start, count = start+half+1, count-half-1 }
        }
        return start, start < len(list) && order(list[start], wanted) == 0"),
    native("cmp.Compare", 21, "[E cmp.Ordered](E, E) int"),

    native("sort.Ints", 8, "([]int)"),
    native("sort.Strings", 8, "([]string)"),
    native("sort.Float64s", 8, "([]float64)"),
    native("sort.IntsAreSorted", 8, "([]int) bool"),
    native("sort.SearchInts", 8, "([]int, int) int"),
    native("sort.StringsAreSorted", 8, "([]string) bool"),
    native("sort.SearchStrings", 8, "([]string, string) int"),
    in_go("sort.Search", 8, "(count int, holds func(int) bool) int", "
        start := 0
        for count > 0 {
            half := count / 2
            if holds(start + half) { count = half } else { start, count = start+half+1, count-half-1 }
        }
        return start"),
    native("sort.Slice", 8, "(interface{}, func(int, int) bool)"),
    native("sort.SliceStable", 8, "(interface{}, func(int, int) bool)"),
    native("sort.Sort", 8, "(sort.Interface)"),
    native("sort.Stable", 8, "(sort.Interface)"),
    in_go("sort.Reverse", 8, "(inner sort.Interface) sort.Interface", "return &sort.reverse{inner}"),
    in_go("sort.IntSlice.Len", 8, "() int", "return len(self)"),
    in_go("sort.IntSlice.Less", 8, "(a int, b int) bool", "return self[a] < self[b]"),
    in_go("sort.IntSlice.Swap", 8, "(a int, b int)", "held := self[b]; self[b] = self[a]; self[a] = held"),
    in_go("sort.StringSlice.Len", 8, "() int", "return len(self)"),
    in_go("sort.StringSlice.Less", 8, "(a int, b int) bool", "return self[a] < self[b]"),
    in_go("sort.StringSlice.Swap", 8, "(a int, b int)", "held := self[b]; self[b] = self[a]; self[a] = held"),
    in_go("sort.reverse.Less", 8, "(a int, b int) bool", "return self.Interface.Less(b, a)"),

    native("bytes.Equal", 8, "([]byte, []byte) bool"),
    native("strings.Join", 8, "([]string, string) string"),
    native("strings.Repeat", 8, "(string, int) string"),
    native("strings.Split", 8, "(string, string) []string"),
    native("strings.Fields", 8, "(string) []string"),
    native("strings.Contains", 8, "(string, string) bool"),
    native("strings.Count", 8, "(string, string) int"),
    native("strings.Index", 8, "(string, string) int"),
    native("strings.LastIndex", 8, "(string, string) int"),
    native("strings.HasPrefix", 8, "(string, string) bool"),
    native("strings.HasSuffix", 8, "(string, string) bool"),
    native("strings.Compare", 8, "(string, string) int"),
    native("strings.ToUpper", 8, "(string) string"),
    native("strings.ToLower", 8, "(string) string"),
    native("strings.TrimSpace", 8, "(string) string"),
    native("strings.Trim", 8, "(string, string) string"),
    native("strings.TrimLeft", 8, "(string, string) string"),
    native("strings.TrimRight", 8, "(string, string) string"),
    native("strings.TrimPrefix", 8, "(string, string) string"),
    native("strings.TrimSuffix", 8, "(string, string) string"),
    native("strings.Replace", 8, "(string, string, string, int) string"),
    native("strings.ReplaceAll", 12, "(string, string, string) string"),
    native("strings.Builder.WriteString", 10, "(string) (int, error)"),
    native("strings.Builder.WriteByte", 10, "(byte) error"),
    native("strings.Builder.WriteRune", 10, "(rune) (int, error)"),
    native("strings.Builder.String", 10, "() string"),
    native("strings.Builder.Len", 10, "() int"),
    native("strings.Builder.Reset", 10, "()"),
    native("strconv.Itoa", 8, "(int) string"),
    native("strconv.Atoi", 8, "(string) (int, error)"),
    native("strconv.Quote", 8, "(string) string"),
    native("strconv.FormatInt", 8, "(int64, int) string"),
    native("strconv.FormatBool", 8, "(bool) string"),
    native("strconv.FormatFloat", 8, "(float64, byte, int, int) string"),
    native("utf8.RuneCountInString", 8, "(string) int"),
    native("math.Abs", 8, "(float64) float64"),
    native("math.Ceil", 8, "(float64) float64"),
    native("math.Floor", 8, "(float64) float64"),
    native("math.Max", 8, "(float64, float64) float64"),
    native("math.Min", 8, "(float64, float64) float64"),
    native("math.Round", 10, "(float64) float64"),
    native("math.Sqrt", 8, "(float64) float64"),
];
