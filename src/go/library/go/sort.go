// Go sorts short inputs by insertion, which is followed here call for call. For longer ones only the result is known,
// and only if no other order could also be called sorted.
package sort

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Search(count int, holds func(int) bool) int {
	start := 0
	for count > 0 {
		half := count / 2
		if holds(start + half) {
			count = half
		} else {
			start, count = start+half+1, count-half-1
		}
	}
	return start
}

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func Slice(slice any, less func(int, int) bool) { elements(slice, less, false) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func SliceStable(slice any, less func(int, int) bool) { elements(slice, less, true) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func Sort(data Interface) { byMethods(data, false) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func Stable(data Interface) { byMethods(data, true) }

//model:attributes pure=yes panics=yes allocations=unknown temporaries=none grows=none
func SliceIsSorted(slice any, less func(int, int) bool) bool {
	left := length(slice)
	for left > 1 && !less(left-1, left-2) {
		left--
	}
	return left <= 1
}

func isShort(count int, stable bool) bool { return count <= 12 || stable && count <= 20 }

func byMethods(data Interface, stable bool) {
	count, less := data.Len(), func(a, b int) bool { return data.Less(a, b) }
	slice := data
	for turned, is := slice.(*reverse); is; turned, is = slice.(*reverse) {
		slice = turned.Interface
	}
	isWhole := isSlice(slice) && length(slice) == count
	if isWhole && takeShuffled(slice) {
		stable = false
	} else if isShort(count, stable) {
		insert(count, stable, less, func(a, b int) { data.Swap(a, b) })
		return
	} else if !isWhole {
		refuse("sorting more than 12 elements, or 20 with Stable, by the methods of anything but their slice")
	}
	confirmSwap(slice)
	reorder(slice, less, stable)
}

// confirmSwap tries Swap on a copy, and undoes each exchange. Anything else that it does leaves a trace.
func confirmSwap(slice Interface) {
	printed, outer, disturbed := watch()
	sound := false
	defer func() { unwatch(printed, outer, disturbed, sound) }()
	twin, count := duplicate(slice).(Interface), length(slice)
	for a := 0; a < count; a++ {
		for _, b := range [...]int{a, (a + 1) % count, (a + count/2) % count} {
			twin.Swap(a, b)
			swap(twin, a, b)
			if !unmoved(twin, slice, a) || !unmoved(twin, slice, b) {
				return
			}
		}
	}
	for a := 0; a < count; a++ {
		if !unmoved(twin, slice, a) {
			return
		}
	}
	sound = true
}

func insert(count int, stable bool, less func(int, int) bool, exchange func(int, int)) {
	for at := 6; at < count && !stable && !PatternDefeatingSort; at++ {
		if less(at, at-6) {
			exchange(at, at-6)
		}
	}
	for next := 1; next < count; next++ {
		for at := next; at > 0 && less(at, at-1); at-- {
			exchange(at, at-1)
		}
	}
}

func elements(slice any, less func(int, int) bool, stable bool) {
	count := length(slice)
	if takeShuffled(slice) {
		stable = false
	} else if isShort(count, stable) {
		insert(count, stable, less, func(a, b int) { swap(slice, a, b) })
		return
	}
	reorder(slice, less, stable)
}

func reorder(slice any, less func(int, int) bool, stable bool) {
	order, ranks := onlyOrder(slice, less, stable)
	arrange(slice, order)
	confirm(ranks, less)
}

func confirm(ranks []int, less func(int, int) bool) {
	printed, outer, disturbed := watch()
	sound := false
	defer func() { unwatch(printed, outer, disturbed, sound) }()
	sound = follows(ranks, less)
}

func onlyOrder(slice any, less func(int, int) bool, stable bool) ([]int, []int) {
	printed, outer, disturbed := watch()
	sound := false
	defer func() { unwatch(printed, outer, disturbed, sound) }()
	order, ranks := guess(slice, less), scratch(length(slice))
	if sound = order != nil && rank(order, ranks, slice, less, stable); !sound {
		order = merge(length(slice), less)
		sound = rank(order, ranks, slice, less, stable)
	}
	return order, ranks
}

// rank tells whether no other order could be called sorted. It gives tied neighbours the same rank.
func rank(order, ranks []int, slice any, less func(int, int) bool, stable bool) bool {
	for at := 1; at < len(order); at++ {
		a, b := order[at-1], order[at]
		if less(b, a) {
			return false
		}
		ranks[at] = ranks[at-1]
		if less(a, b) {
			ranks[at]++
		} else if stable && a > b || !stable && !alike(slice, a, b) {
			return false
		}
	}
	return true
}

// follows asks again, now that the elements have moved. That finds a comparison that reads another slice, and one that
// is not an order, such as a difference that overflows. It tries all pairs of 100 elements that are spread evenly, and
// each element with a distant one.
func follows(ranks []int, less func(int, int) bool) bool {
	count := len(ranks)
	spread := min(100, count)
	for first := 0; first < spread; first++ {
		a := int(int64(first) * int64(count-1) / int64(max(1, spread-1)))
		for second := 0; second < spread; second++ {
			b := int(int64(second) * int64(count-1) / int64(max(1, spread-1)))
			if a != b && less(a, b) != (ranks[a] < ranks[b]) {
				return false
			}
		}
	}
	for a, b := 0, count/2; count > spread && b < count; a, b = a+1, b+1 {
		if less(b, a) || less(a, b) != (ranks[a] < ranks[b]) {
			return false
		}
	}
	return true
}

// guess gives the order by a field that some neighbours are compared by. Most sorts are by one, and checking an order
// takes far fewer calls than finding it.
func guess(slice any, less func(int, int) bool) []int {
	samples := min(24, length(slice)-1)
	for key := 0; key < 2*keys(slice); key++ {
		at := 0
		for at < samples && less(at, at+1) == precedes(slice, key, at, at+1) && less(at+1, at) == precedes(slice, key, at+1, at) {
			at++
		}
		if at >= samples {
			return orderBy(slice, key)
		}
	}
	return nil
}

// merge gives the positions in stable order.
func merge(count int, less func(int, int) bool) []int {
	order, merged := scratch(count), scratch(count)
	for at := range order {
		order[at] = at
	}
	for width := 1; width < count; width *= 2 {
		for to := 0; to < count; {
			middle, end := to+width, to+2*width
			if end > count {
				middle, end = min(middle, count), count
			}
			left, right := to, middle
			for right < end {
				a, b := order[left], order[right]
				if less(b, a) {
					merged[to] = b
					to++
					right++
					continue
				}
				merged[to] = a
				to++
				if left++; left == middle {
					break
				}
			}
			for ; left < middle; to, left = to+1, left+1 {
				merged[to] = order[left]
			}
			for ; to < end; to++ {
				merged[to] = order[to]
			}
		}
		order, merged = merged, order
	}
	return order
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Reverse(inner Interface) Interface { return &reverse{inner} }

//model:attributes pure=yes panics=yes allocations=unknown temporaries=none grows=none
func (r *reverse) Less(a, b int) bool { return r.Interface.Less(b, a) }

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func (s IntSlice) Len() int { return len(s) }

//model:inline
//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func (s IntSlice) Less(a, b int) bool { return s[a] < s[b] }

//model:inline
//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (s IntSlice) Swap(a, b int) { held := s[b]; s[b] = s[a]; s[a] = held }

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func (s StringSlice) Len() int { return len(s) }

//model:inline
//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func (s StringSlice) Less(a, b int) bool { return s[a] < s[b] }

//model:inline
//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (s StringSlice) Swap(a, b int) { held := s[b]; s[b] = s[a]; s[a] = held }

//model:attributes pure=no panics=no allocations=modelled-since:SortCallsSlices temporaries=none grows=none
func Float64s([]float64)

//model:attributes pure=yes panics=no allocations=modelled-since:SortCallsSlices temporaries=none grows=none
func Float64sAreSorted([]float64) bool

//model:attributes pure=no panics=no allocations=modelled-since:SortCallsSlices temporaries=none grows=none
func Ints([]int)

//model:attributes pure=yes panics=no allocations=modelled-since:SortCallsSlices temporaries=none grows=none
func IntsAreSorted([]int) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func SearchInts([]int, int) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func SearchStrings([]string, string) int

//model:attributes pure=no panics=no allocations=modelled-since:SortCallsSlices temporaries=none grows=none
func Strings([]string)

//model:attributes pure=yes panics=no allocations=modelled-since:SortCallsSlices temporaries=none grows=none
func StringsAreSorted([]string) bool
