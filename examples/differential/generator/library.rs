//! Calls of the standard library.
//!
//! Each call is a pattern in [`CALLS`], whose placeholders are replaced by random operands:
//!
//! | Placeholder | Operand |
//! |---|---|
//! | `$0` `$1` `$2` | a slice with at least that many elements |
//! | `$+` `$e` `$t` | a slice to add to another, an element, and the slice's type |
//! | `$p` `$q` `$c` | a predicate, an equality and a comparison of elements |
//! | `$s` `$k` | a string, and a short constant one |
//! | `$i` `$n` `$v` | an `int`, a small count, and something to format |

use super::Generator;
use super::access_paths::AccessPath;
use super::random::weight_if;
use super::text::{list, primary};
use super::types::{BYTE, INT, Signature, Type};

/// The slices that a library function takes. `Comparable` and `Ordered` restrict the type of the elements.
#[derive(Clone, Copy)]
enum Takes {
    Any,
    Comparable,
    Ordered,
    /// The function takes only the slice type that is spelt this way.
    Only(&'static str),
    NoSlice,
}

/// The results of a library function.
#[derive(Clone, Copy, PartialEq)]
enum Gives {
    Nothing,
    /// The result is a slice of the same type as the argument.
    Slice,
    Element,
    Int,
    Float,
    Bool,
    String,
    Error,
    IntAndBool,
    IntAndError,
    BytesAndError,
}

use Takes::{Any, Comparable, NoSlice, Only, Ordered};

/// The library calls. Each row has the minor number of the first release to use the call in, the slices that it takes,
/// its results and its pattern. A pattern starts with `!` if the call can double a length, which costs more fuel.
const CALLS: &[(u8, Takes, Gives, &str)] = &[
    (21, Any, Gives::Slice, "slices.Clone($0)"),
    (21, Any, Gives::Slice, "slices.Grow($0, $n)"),
    (21, Any, Gives::Slice, "slices.Clip($0)"),
    (21, Any, Gives::Slice, "slices.Insert($0, 0, $e)"),
    (21, Any, Gives::Slice, "slices.Insert($1, 1, $+...)"),
    (21, Any, Gives::Slice, "slices.Delete($1, 0, 1)"),
    (21, Any, Gives::Slice, "slices.Delete($2, 1, 2)"),
    (21, Any, Gives::Slice, "slices.DeleteFunc($0, $p)"),
    (21, Any, Gives::Slice, "slices.Replace($1, 0, 1, $e, $e)"),
    (21, Comparable, Gives::Slice, "slices.Compact($0)"),
    (21, Any, Gives::Slice, "slices.CompactFunc($0, $q)"),
    (22, Any, Gives::Slice, "slices.Concat($0, $+)"),
    (23, Any, Gives::Slice, "!slices.Repeat($0, 2)"),
    (21, Any, Gives::Nothing, "slices.Reverse($0)"),
    (21, Comparable, Gives::Bool, "slices.Contains($0, $e)"),
    (21, Any, Gives::Bool, "slices.ContainsFunc($0, $p)"),
    (21, Comparable, Gives::Int, "slices.Index($0, $e)"),
    (21, Any, Gives::Int, "slices.IndexFunc($0, $p)"),
    (21, Comparable, Gives::Bool, "slices.Equal($0, $0)"),
    (21, Any, Gives::Bool, "slices.EqualFunc($0, $0, $q)"),
    (21, Ordered, Gives::Int, "slices.Compare($0, $0)"),
    (21, Any, Gives::Int, "slices.CompareFunc($0, $0, $c)"),
    (21, Ordered, Gives::Element, "slices.Max($1)"),
    (21, Ordered, Gives::Element, "slices.Min($1)"),
    (21, Any, Gives::Element, "slices.MaxFunc($1, $c)"),
    (21, Any, Gives::Element, "slices.MinFunc($1, $c)"),
    (21, Ordered, Gives::Nothing, "slices.Sort($0)"),
    (21, Ordered, Gives::Nothing, "slices.SortFunc($0, $c)"),
    (21, Any, Gives::Nothing, "slices.SortStableFunc($0, $c)"),
    (21, Ordered, Gives::Bool, "slices.IsSorted($0)"),
    (21, Any, Gives::Bool, "slices.IsSortedFunc($0, $c)"),
    (21, Ordered, Gives::IntAndBool, "slices.BinarySearch($0, $e)"),
    (21, Any, Gives::IntAndBool, "slices.BinarySearchFunc($0, $e, $c)"),
    (21, Ordered, Gives::Int, "cmp.Compare($e, $e)"),
    (23, Any, Gives::Slice, "($t)(slices.Collect(slices.Values($0)))"),
    (23, Any, Gives::Slice, "slices.AppendSeq($0, slices.Values($+))"),
    (23, Ordered, Gives::Slice, "($t)(slices.Sorted(slices.Values($0)))"),
    (23, Any, Gives::Slice, "($t)(slices.SortedStableFunc(slices.Values($0), $c))"),
    (23, Only("[]int"), Gives::Slice, "slices.Sorted(maps.Keys(maps.Collect(slices.All($0))))"),
    (23, Any, Gives::Int, "len(slices.Collect(slices.Chunk($0, 2)))"),
    (8, Comparable, Gives::Bool, "reflect.DeepEqual($0, $0)"),
    (8, Any, Gives::Int, "utf8.RuneLen(rune(reflect.TypeOf($0).Size()))"),
    (8, Any, Gives::Nothing, "runtime.KeepAlive($0)"),
    (22, Any, Gives::Slice, "($t)(unsafe.Slice(unsafe.SliceData($1), 1))"),
    (8, Only("[]byte"), Gives::Slice, "strconv.AppendInt($0, int64($i), 10)"),
    (8, Only("[]byte"), Gives::Slice, "strconv.AppendQuote($0, $k)"),
    (8, Only("[]byte"), Gives::Slice, "strconv.AppendBool($0, $i > 1)"),
    (8, Only("[]byte"), Gives::Slice, "strconv.AppendFloat($0, float64($i)/4, 'f', -1, 64)"),
    (18, Only("[]byte"), Gives::Slice, "utf8.AppendRune($0, rune(99*$n))"),
    (19, Only("[]byte"), Gives::Slice, "fmt.Appendf($0, \"%d;\", $i)"),
    (20, Only("[]byte"), Gives::Slice, "bytes.Clone($0)"),
    (12, Only("[]byte"), Gives::Slice, "bytes.TrimSpace($0)"),
    (12, Only("[]byte"), Gives::Slice, "bytes.Trim($0, $k)"),
    (8, Only("[]byte"), Gives::Slice, "bytes.TrimPrefix($0, []byte($k))"),
    (8, Only("[]byte"), Gives::Slice, "bytes.Split($0, []byte($k))[0]"),
    (8, Only("[]byte"), Gives::Slice, "bytes.NewBuffer($0).Next($n)"),
    (8, Only("[]byte"), Gives::Slice, "bytes.NewBufferString($s).Bytes()"),
    (8, Only("[]byte"), Gives::Slice, "!bytes.Repeat($0, 2)"),
    (8, Only("[]byte"), Gives::Int, "bytes.IndexByte($0, $e)"),
    (8, Only("[]byte"), Gives::Bool, "bytes.Contains($0, []byte($k))"),
    (8, Only("[]byte"), Gives::Bool, "utf8.Valid($0)"),
    (8, Only("[]byte"), Gives::IntAndError, "strings.NewReader($s).Read($0)"),
    (8, Only("[]byte"), Gives::IntAndError, "io.ReadFull(strings.NewReader($k), $0)"),
    (8, Only("[]byte"), Gives::BytesAndError, "ioutil.ReadAll(bytes.NewReader($0))"),
    (16, NoSlice, Gives::BytesAndError, "io.ReadAll(strings.NewReader($s))"),
    (11, Only("[]int"), Gives::BytesAndError, "json.Marshal($0)"),
    (8, Only("[]string"), Gives::Slice, "strings.SplitN($s, $k, 2)"),
    (8, Only("[]string"), Gives::Slice, "strings.FieldsFunc($k, unicode.IsSpace)"),
    (8, NoSlice, Gives::Int, "strings.IndexAny($s, $k)"),
    (8, NoSlice, Gives::Float, "math.Pow(2, float64($n))"),
    (13, NoSlice, Gives::Bool, "errors.Is(errors.New($s), io.EOF)"),
    (8, Only("[]int"), Gives::Nothing, "sort.Ints($0)"),
    (8, Only("[]int"), Gives::Nothing, "sort.Sort(sort.Reverse(sort.IntSlice($0)))"),
    (8, Only("[]int"), Gives::Bool, "sort.IntsAreSorted($0)"),
    (8, Only("[]int"), Gives::Int, "sort.SearchInts($0, $e)"),
    (8, Only("[]string"), Gives::Nothing, "sort.Strings($0)"),
    (8, Only("[]string"), Gives::Nothing, "sort.Stable(sort.StringSlice($0))"),
    (8, Only("[]string"), Gives::Bool, "sort.StringsAreSorted($0)"),
    (8, Only("[]string"), Gives::Int, "sort.SearchStrings($0, $e)"),
    (8, Only("[]float64"), Gives::Nothing, "sort.Float64s($0)"),
    (8, Only("[]byte"), Gives::Bool, "bytes.Equal($0, $0)"),
    (8, Only("[]string"), Gives::String, "!strings.Join($0, $k)"),
    (8, Only("[]string"), Gives::Slice, "strings.Split($s, $k)"),
    (8, Only("[]string"), Gives::Slice, "strings.Fields($s)"),
    (8, NoSlice, Gives::String, "strings.Repeat($k, $n)"),
    (8, NoSlice, Gives::String, "strings.ToUpper($k)"),
    (8, NoSlice, Gives::String, "strings.ToLower($k)"),
    (8, NoSlice, Gives::String, "strings.TrimSpace($s)"),
    (8, NoSlice, Gives::String, "strings.Trim($s, $k)"),
    (8, NoSlice, Gives::String, "strings.TrimLeft($s, $k)"),
    (8, NoSlice, Gives::String, "strings.TrimRight($s, $k)"),
    (8, NoSlice, Gives::String, "strings.TrimPrefix($s, $k)"),
    (8, NoSlice, Gives::String, "strings.TrimSuffix($s, $k)"),
    (8, NoSlice, Gives::String, "strings.Replace($s, $k, $k, $n)"),
    (12, NoSlice, Gives::String, "!strings.ReplaceAll($s, $k, $k)"),
    (8, NoSlice, Gives::Bool, "strings.Contains($s, $s)"),
    (8, NoSlice, Gives::Bool, "strings.HasPrefix($s, $k)"),
    (8, NoSlice, Gives::Bool, "strings.HasSuffix($s, $k)"),
    (8, NoSlice, Gives::Int, "strings.Count($s, $k)"),
    (8, NoSlice, Gives::Int, "strings.Index($s, $k)"),
    (8, NoSlice, Gives::Int, "strings.LastIndex($s, $k)"),
    (8, NoSlice, Gives::Int, "strings.Compare($s, $s)"),
    (8, NoSlice, Gives::String, "strconv.Itoa($i)"),
    (8, NoSlice, Gives::String, "!strconv.Quote($s)"),
    (8, NoSlice, Gives::String, "strconv.FormatInt(int64($i), 16)"),
    (8, NoSlice, Gives::String, "strconv.FormatBool($i > 2)"),
    (8, NoSlice, Gives::String, "strconv.FormatFloat(float64($i), 'f', 1, 64)"),
    (8, NoSlice, Gives::IntAndError, "strconv.Atoi($s)"),
    (8, NoSlice, Gives::Int, "utf8.RuneCountInString($s)"),
    (8, NoSlice, Gives::Float, "math.Sqrt(float64($n))"),
    (8, NoSlice, Gives::Float, "math.Abs(float64($n) - 3)"),
    (8, NoSlice, Gives::Float, "math.Max(float64($n), 2.5)"),
    (8, NoSlice, Gives::Float, "math.Min(float64($n), math.Pi)"),
    (8, NoSlice, Gives::Float, "math.Ceil(float64($n) / 2)"),
    (8, NoSlice, Gives::Float, "math.Floor(float64($n) / 2)"),
    (10, NoSlice, Gives::Float, "math.Round(float64($n) / 2)"),
    (8, NoSlice, Gives::String, "fmt.Sprint($v)"),
    (8, NoSlice, Gives::String, "fmt.Sprintln($i, $v)"),
    (8, NoSlice, Gives::String, "fmt.Sprintf(\"%d:%v\", $i, $v)"),
    (8, NoSlice, Gives::Error, "fmt.Errorf(\"bad %v\", $v)"),
    (8, NoSlice, Gives::Error, "errors.New($s)"),
];

impl Takes {
    fn allows(self, slice: &Type) -> bool {
        slice.element().is_some_and(|element| match self {
            Any | NoSlice => true,
            Comparable => element.is_comparable(),
            Ordered => element.is_ordered(),
            Only(spelling) => slice.to_string() == spelling,
        })
    }
}

impl Gives {
    /// The result types of a call on a slice of type `slice`.
    fn types(self, slice: &Type) -> Vec<Type> {
        match self {
            Gives::Nothing => Vec::new(),
            Gives::Slice => vec![slice.clone()],
            Gives::Element => Vec::from_iter(slice.element()),
            Gives::Int => vec![INT],
            Gives::Float => vec![Type::Float],
            Gives::Bool => vec![Type::Bool],
            Gives::String => vec![Type::String],
            Gives::Error => vec![Type::Error],
            Gives::IntAndBool => vec![INT, Type::Bool],
            Gives::IntAndError => vec![INT, Type::Error],
            Gives::BytesAndError => vec![BYTE.slice(), Type::Error],
        }
    }
}

/// An expression by which to sort `operand`, whose type is `ty`. It is the operand itself if that can be compared with
/// `<`, and otherwise a length, an element or a field.
fn sort_key(operand: &str, ty: &Type) -> Option<String> {
    match ty.underlying() {
        _ if ty.is_ordered() => Some(operand.to_owned()),
        Type::Slice(_) => Some(format!("len({operand})")),
        Type::Array(_, element) => sort_key(&format!("{operand}[0]"), &element),
        Type::Struct(fields) => {
            fields.iter().find_map(|field| sort_key(&format!("{operand}.{}", field.name), &field.ty))
        }
        _ => None,
    }
}

impl Generator {
    /// A library call whose one result has the type `ty`.
    pub(super) fn library_value(&mut self, ty: &Type) -> Option<String> {
        let slice = if ty.is_slice() { ty.clone() } else { self.slice_type_in_scope() };
        Some(self.library_call(&slice, &|results| results == std::slice::from_ref(ty))?.0)
    }

    pub(super) fn library_statement(&mut self) -> Option<String> {
        let slice = self.slice_type_in_scope();
        self.first_of(&[
            (8, &|g| {
                let (call, results) = g.library_call(&slice, &|results| !results.iter().any(Type::must_not_be_nil))?;
                Some(g.bind_results(&call, &results))
            }),
            (4, &|g| Some(g.library_call(&slice, &<[Type]>::is_empty)?.0 + "\n")),
            (weight_if(self.may_open_block(), 2), &Self::sort_by_index),
            (weight_if(self.minor >= 10, 2), &|g| Some(g.builder_statements())),
            (3, &Self::round_trip),
        ])
    }

    fn slice_type_in_scope(&mut self) -> Type {
        self.readable_path(|path| path.ty.is_slice()).map_or_else(|| self.slice_type(), |path| path.ty)
    }

    /// A call from [`CALLS`] that can work on the type `slice` and whose result types `fits` accepts. Also returns
    /// those types.
    fn library_call(&mut self, slice: &Type, fits: &dyn Fn(&[Type]) -> bool) -> Option<(String, Vec<Type>)> {
        let (minor, needs_slice) = (self.minor, self.chance(40));
        let (_, _, gives, pattern) = self.pick_where(CALLS.to_vec(), |(since, takes, gives, _)| {
            let is_wanted = !needs_slice || !matches!(takes, NoSlice);
            *since <= minor && is_wanted && takes.allows(slice) && fits(&gives.types(slice))
        })?;
        if pattern.starts_with('!') {
            self.afford_doubling()?;
        }
        self.burn(1);
        Some((self.with_operands(pattern.trim_start_matches('!'), slice)?, gives.types(slice)))
    }

    /// `pattern`, with an operand in place of each placeholder. Its slices have the type `slice`.
    pub(super) fn with_operands(&mut self, pattern: &str, slice: &Type) -> Option<String> {
        let mut pieces = pattern.split('$');
        let mut call = pieces.next()?.to_owned();
        for piece in pieces {
            let (placeholder, rest) = piece.split_at(1);
            call += &(self.deeper(|g| g.library_operand(placeholder, slice))? + rest);
        }
        Some(call)
    }

    /// An operand for the placeholder with this letter; see the table at the top of this file.
    fn library_operand(&mut self, placeholder: &str, slice: &Type) -> Option<String> {
        let element = slice.element()?;
        Some(match placeholder {
            "0" | "1" | "2" => self.slice_value(slice, placeholder.parse().ok()?),
            "t" => slice.to_string(),
            "+" => self.addend(slice),
            "e" => self.value(&element),
            "p" => self.predicate(vec![element])?,
            "q" => self.predicate(vec![element.clone(), element])?,
            "c" => self.comparator(&element)?,
            "s" => self.value(&Type::String),
            "k" => self.pick(&["\"a\"", "\",\"", "\" \"", "\"Go\""]).to_owned(),
            "i" => primary(&self.value(&INT)),
            "n" => self.value(&Type::Count),
            "v" => self.first_of(&[(3, &Self::formatted_path), (1, &|g| Some(g.value(&INT)))])?,
            _ => unreachable!("no such placeholder: {placeholder}"),
        })
    }

    /// A variable, or a part of one, for `fmt` to format. The text may be long, so it is paid for as a doubling.
    fn formatted_path(&mut self) -> Option<String> {
        let path = self.readable_path(|path| !path.ty.must_not_be_nil())?;
        self.afford_formatting(&path.ty)?;
        self.afford_doubling().map(|()| path.text)
    }

    /// A function value that takes `parameters` and returns a `bool`.
    fn predicate(&mut self, parameters: Vec<Type>) -> Option<String> {
        // The library passes elements to the predicate. Elements may be nil, but function bodies assume that no
        // parameter is.
        if !self.may_open_block() || parameters.iter().any(Type::must_not_be_nil) {
            return None;
        }
        self.afford_doubling()?;
        Some(self.value(&Signature { parameters, variadic: false, results: vec![Type::Bool], fuel: 2 }.into()))
    }

    /// A comparison function for sorting. It is consistent and has no effects, since the result would otherwise depend
    /// on the sorting algorithm.
    fn comparator(&mut self, element: &Type) -> Option<String> {
        if element.is_ordered() && self.chance(25) {
            return Some(format!("cmp.Compare[{element}]"));
        }
        let mut keys = [sort_key("a", element)?, sort_key("b", element)?];
        self.rng.shuffle(&mut keys);
        self.count_lines(2);
        Some(format!("func(a, b {element}) int {{\nreturn cmp.Compare({})\n}}", list(keys)))
    }

    /// A statement with `sort.Slice`, `sort.SliceStable` or `sort.Search`, whose callbacks take indexes.
    fn sort_by_index(&mut self) -> Option<String> {
        let slice = self.readable_path(|path| path.ty.is_slice())?;
        let (name, element) = (&slice.text, slice.ty.element()?);
        let key = |index| sort_key(&format!("{}[{index}]", primary(name)), &element);
        let (left, right) = (key("a")?, key("b")?);
        self.count_lines(2);
        if element.is_ordered() && self.chance(30) {
            let bound = self.fresh_value(&element);
            let search = format!("sort.Search(len({name}), func(a int) bool {{\nreturn {left} >= {bound}\n}})");
            return Some(self.bind_results(&search, &[INT]));
        }
        let sort = if element.is_ordered() && self.chance(60) { "Slice" } else { "SliceStable" };
        Some(format!("sort.{sort}({name}, func(a, b int) bool {{\nreturn {left} < {right}\n}})\n"))
    }

    /// A call of a method of a `strings.Builder`, which is declared first if none is in scope.
    fn builder_statements(&mut self) -> String {
        let (name, declaration) = match self.readable_path(|path| path.ty == Type::Builder) {
            Some(builder) => (builder.text, String::new()),
            None => {
                let name = self.local_name("v");
                self.current.scope.push(AccessPath::local(&name, &Type::Builder).read_only());
                self.current.scope.push(AccessPath::new(&format!("{name}.String()"), &Type::String).read_only());
                self.count_lines(1);
                (name.clone(), format!("var {name} strings.Builder\n"))
            }
        };
        self.burn(1);
        let call = self.one_of(&[
            (6, &|g| Some(format!("WriteString({})", g.addend(&Type::String)))),
            (3, &|g| Some(format!("WriteByte({})", g.value(&BYTE)))),
            (2, &|_| Some("WriteRune('é')".to_owned())),
            (1, &|g| Some(g.pick(&["Reset()", "Len()", "Grow(9)"]).to_owned())),
        ]);
        format!("{declaration}{name}.{call}\n")
    }
}
