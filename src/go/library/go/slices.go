package slices

//model:inline
//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func Repeat[S ~[]E, E any](part S, times int) S {
	if times < 0 {
		panic("cannot be negative")
	}
	total := len(part) * times
	if total < 0 || times > 0 && total/times != len(part) {
		panic("the result of (len(x) * count) overflows")
	}
	whole := make(S, total)
	for done := copy(whole, part); done < total; done *= 2 {
		copy(whole[done:], whole[:done])
	}
	return whole
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func ContainsFunc[S ~[]E, E any](list S, wanted func(E) bool) bool {
	return -1 != IndexFunc(list, wanted)
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IndexFunc[S ~[]E, E any](list S, wanted func(E) bool) int {
	at := 0
	for at < len(list) && !wanted(list[at]) {
		at++
	}
	if at == len(list) {
		at = -1
	}
	return at
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func EqualFunc[S ~[]E, T ~[]F, E, F any](a S, b T, equal func(E, F) bool) bool {
	same := len(a) == len(b)
	for at := 0; same && at < len(a); at++ {
		same = equal(a[at], b[at])
	}
	return same
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func CompareFunc[S ~[]E, T ~[]F, E, F any](a S, b T, order func(E, F) int) int {
	for at := 0; at < min(len(a), len(b)); at++ {
		if sign := order(a[at], b[at]); sign != 0 {
			return sign
		}
	}
	return max(-1, min(1, len(a)-len(b)))
}

//model:inline
//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func MaxFunc[S ~[]E, E any](list S, order func(E, E) int) E {
	if len(list) == 0 {
		panic("slices.MaxFunc: empty list")
	}
	best := list[0]
	for at := range list {
		if next := list[at]; at > 0 && order(next, best) > 0 {
			best = next
		}
	}
	return best
}

//model:inline
//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func MinFunc[S ~[]E, E any](list S, order func(E, E) int) E {
	if len(list) == 0 {
		panic("slices.MinFunc: empty list")
	}
	best := list[0]
	for at := range list {
		if next := list[at]; at > 0 && order(next, best) < 0 {
			best = next
		}
	}
	return best
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsSortedFunc[S ~[]E, E any](list S, order func(E, E) int) bool {
	left := len(list)
	for left > 1 && order(list[left-1], list[left-2]) >= 0 {
		left--
	}
	return left <= 1
}

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func BinarySearchFunc[S ~[]E, E, T any](list S, wanted T, order func(E, T) int) (int, bool) {
	at := sort.Search(len(list), func(at int) bool { return order(list[at], wanted) >= 0 })
	return at, at < len(list) && order(list[at], wanted) == 0
}

//model:attributes pure=no panics=no allocations=probed temporaries=none grows=none
func DeleteFunc[S ~[]E, E any](list S, remove func(E) bool) S {
	return removeWhere(list, func(at int) bool { return remove(list[at]) })
}

//model:attributes pure=no panics=no allocations=probed temporaries=none grows=none
func CompactFunc[S ~[]E, E any](list S, equal func(E, E) bool) S {
	return removeWhere(list, func(at int) bool { return at > 0 && equal(list[at], list[at-1]) })
}

// removeWhere drops the elements at whose index remove is true, and moves the others forward in the same array.
func removeWhere[S ~[]E, E any](list S, remove func(int) bool) S {
	kept := 0
	for at := range list {
		if remove(at) {
			continue
		}
		if kept < at {
			list[kept] = list[at]
		}
		kept++
	}
	if ClearedTails {
		clear(list[kept:])
	}
	return list[:kept]
}

//model:attributes pure=no panics=no allocations=probed temporaries=none grows=none
//model:rearranges
func SortFunc[S ~[]E, E any](list S, order func(E, E) int) {
	sort.sortSlice(list, func(a, b int) bool { return order(list[a], list[b]) < 0 }, false)
}

//model:attributes pure=no panics=no allocations=probed temporaries=none grows=none
//model:rearranges
func SortStableFunc[S ~[]E, E any](list S, order func(E, E) int) {
	sort.sortSlice(list, func(a, b int) bool { return order(list[a], list[b]) < 0 }, true)
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func All[S ~[]E, E any](list S) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for at, next := range list {
			if !yield(at, next) {
				break
			}
		}
	}
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Backward[S ~[]E, E any](list S) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for left := len(list); left > 0 && yield(left-1, list[left-1]); left-- {
		}
	}
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Values[S ~[]E, E any](list S) iter.Seq[E] {
	return func(yield func(E) bool) {
		for _, next := range list {
			if !yield(next) {
				break
			}
		}
	}
}

//model:inline
//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func Chunk[S ~[]E, E any](list S, size int) iter.Seq[S] {
	if size <= 0 {
		panic("cannot be less than 1")
	}
	return func(yield func(S) bool) {
		for start, end := 0, 0; end < len(list); start = end {
			end += min(size, len(list)-start)
			if !yield(list[start:end:end]) {
				break
			}
		}
	}
}

//model:inline
//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=0
func AppendSeq[S ~[]E, E any](list S, source iter.Seq[E]) S {
	for next := range source {
		list = append(list, next)
	}
	return list
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Collect[E any](source iter.Seq[E]) []E {
	// The nil slice is passed as a conversion and not in a variable, as the real Collect does. With a variable, the
	// compiler could give it a stack buffer and move it to the heap at the return, which gives other capacities.
	return AppendSeq([]E(nil), source)
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Sorted[E cmp.Ordered](source iter.Seq[E]) []E {
	list := Collect(source)
	Sort(list)
	return list
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func SortedFunc[E any](source iter.Seq[E], order func(E, E) int) []E {
	list := Collect(source)
	SortFunc(list, order)
	return list
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func SortedStableFunc[E any](source iter.Seq[E], order func(E, E) int) []E {
	list := Collect(source)
	SortStableFunc(list, order)
	return list
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func BinarySearch[S ~[]E, E cmp.Ordered](S, E) (int, bool)

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:rearranges
func Clip[S ~[]E, E any](S) S

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:rearranges
func Clone[S ~[]E, E any](S) S

//model:attributes pure=no panics=comparing allocations=modelled temporaries=none grows=none
func Compact[S ~[]E, E comparable](S) S

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Compare[S ~[]E, E cmp.Ordered](S, S) int

//model:attributes pure=yes panics=yes allocations=modelled temporaries=result grows=none
//model:rearranges
func Concat[S ~[]E, E any](...S) S

//model:attributes pure=yes panics=comparing allocations=modelled temporaries=none grows=none
func Contains[S ~[]E, E comparable](S, E) bool

//model:attributes pure=no panics=yes allocations=modelled temporaries=result grows=none
//model:rearranges
func Delete[S ~[]E, E any](S, int, int) S

//model:attributes pure=yes panics=comparing allocations=modelled temporaries=none grows=none
func Equal[S ~[]E, E comparable](S, S) bool

//model:attributes pure=yes panics=yes allocations=modelled temporaries=result grows=0
//model:rearranges
func Grow[S ~[]E, E any](S, int) S

//model:attributes pure=yes panics=comparing allocations=modelled temporaries=none grows=none
func Index[S ~[]E, E comparable](S, E) int

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
//model:rearranges
func Insert[S ~[]E, E any](S, int, ...E) S

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func IsSorted[S ~[]E, E cmp.Ordered](S) bool

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func Max[S ~[]E, E cmp.Ordered](S) E

//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func Min[S ~[]E, E cmp.Ordered](S) E

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=0
func Replace[S ~[]E, E any](S, int, int, ...E) S

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:rearranges
func Reverse[S ~[]E, E any](S)

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:rearranges
func Sort[S ~[]E, E cmp.Ordered](S)
