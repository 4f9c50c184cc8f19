// Sorting by a comparison that the program supplies.
//
// Go sorts a short input by insertion. The model does the same, with the very same calls of less and Swap.
//
// For a longer input, each release has its own algorithm, which the model does not follow. It works out the result in
// its own way, and accepts it only if every correct sort must give that result: the comparison is a strict order
// without side effects, and any tied elements are identical or the sort is stable. Otherwise the run is refused. The
// extra calls that this takes are made between watch and unwatch, which refuse the run if a call has any effect.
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

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
//model:rearranges
func Slice(slice any, less func(int, int) bool) {
	countSwapper(slice)
	sortSlice(slice, less, false)
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
//model:rearranges
func SliceStable(slice any, less func(int, int) bool) {
	countSwapper(slice)
	sortSlice(slice, less, true)
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
//model:rearranges
func Sort(data Interface) { sortInterface(data, false) }

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
//model:rearranges
func Stable(data Interface) { sortInterface(data, true) }

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
//model:rearranges
func SliceIsSorted(slice any, less func(int, int) bool) bool {
	left := length(slice)
	for left > 1 && !less(left-1, left-2) {
		left--
	}
	return left <= 1
}

// isShort reports whether Go sorts this many elements by insertion alone. That is up to 12 for Sort, and up to 20 for
// Stable.
func isShort(count int, stable bool) bool { return count <= 12 || stable && count <= 20 }

// sortInterface is Sort and Stable. A long input can be sorted only if data is itself the slice, possibly inside
// Reverse.
func sortInterface(data Interface, stable bool) {
	count, less := data.Len(), func(a, b int) bool { return data.Less(a, b) }
	slice := data
	for reversed, is := slice.(*reverse); is; reversed, is = slice.(*reverse) {
		slice = reversed.Interface
	}
	isWhole := isSlice(slice) && length(slice) == count
	// If the slice is in a map's random order, even a stable sort leaves tied elements in a random order.
	if isWhole && takeShuffled(slice) {
		stable = false
	} else if isShort(count, stable) {
		insertionSort(count, stable, less, func(a, b int) { data.Swap(a, b) })
		return
	} else if !isWhole {
		refuse("sorting more than 12 elements, or 20 with Stable, by the methods of anything but their slice")
	}
	checkSwap(slice)
	sortLong(slice, less, stable)
}

// checkSwap refuses the run unless the slice's Swap method just exchanges two elements, since sortLong moves the
// elements without calling it. It calls Swap on a copy and undoes each exchange, after which the copy must be
// unchanged.
func checkSwap(slice Interface) {
	printed, outer, disturbed := watch()
	sound := false
	defer func() { unwatch(printed, outer, disturbed, sound) }()
	trial, count := duplicate(slice).(Interface), length(slice)
	for a := 0; a < count; a++ {
		for _, b := range [...]int{a, (a + 1) % count, (a + count/2) % count} {
			trial.Swap(a, b)
			swap(trial, a, b)
			if !unmoved(trial, slice, a) || !unmoved(trial, slice, b) {
				return
			}
		}
	}
	for a := 0; a < count; a++ {
		if !unmoved(trial, slice, a) {
			return
		}
	}
	sound = true
}

// insertionSort sorts a short input with the same calls of less and exchange that Go makes.
func insertionSort(count int, stable bool, less func(int, int) bool, exchange func(int, int)) {
	// Before Go 1.19, an unstable sort starts with one pass over the pairs of elements that are 6 places apart.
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

// sortSlice sorts a slice by less, for sort.Slice, slices.SortFunc and their stable forms.
func sortSlice(slice any, less func(int, int) bool, stable bool) {
	count := length(slice)
	// If the slice is in a map's random order, even a stable sort leaves tied elements in a random order.
	if takeShuffled(slice) {
		stable = false
	} else if isShort(count, stable) {
		insertionSort(count, stable, less, func(a, b int) { swap(slice, a, b) })
		return
	}
	sortLong(slice, less, stable)
}

// sortLong puts the slice in the one order that every correct sort gives, or refuses the run if there is no such order.
func sortLong(slice any, less func(int, int) bool, stable bool) {
	order, ranks := findOnlyOrder(slice, less, stable)
	arrange(slice, order)
	checkOrder(ranks, less)
}

// checkOrder refuses the run unless less agrees with the ranks, now that the elements have moved.
func checkOrder(ranks []int, less func(int, int) bool) {
	printed, outer, disturbed := watch()
	sound := false
	defer func() { unwatch(printed, outer, disturbed, sound) }()
	sound = agreesWithRanks(ranks, less)
}

// findOnlyOrder returns the elements' present positions in sorted order, and the rank of each in that order. It refuses
// the run if another order would be just as sorted.
func findOnlyOrder(slice any, less func(int, int) bool, stable bool) ([]int, []int) {
	printed, outer, disturbed := watch()
	sound := false
	defer func() { unwatch(printed, outer, disturbed, sound) }()
	order, ranks := guessOrder(slice, less), scratch(length(slice))
	if sound = order != nil && rankIfOnlyOrder(order, ranks, slice, less, stable); !sound {
		order = mergeSort(length(slice), less)
		sound = rankIfOnlyOrder(order, ranks, slice, less, stable)
	}
	return order, ranks
}

// rankIfOnlyOrder reports whether order is sorted and is the only result that a correct sort can give. It fills ranks
// with numbers that rise along the order, and are equal for tied neighbours.
func rankIfOnlyOrder(order, ranks []int, slice any, less func(int, int) bool, stable bool) bool {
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

// agreesWithRanks reports whether less still agrees with the ranks after the elements have moved. That catches a
// comparison that reads another slice, and one that is not an order, such as a difference that overflows. Trying all
// pairs would take too long. So it tries all pairs among 100 evenly spread elements, and then pairs each element with
// the one half the slice away.
func agreesWithRanks(ranks []int, less func(int, int) bool) bool {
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

// guessOrder returns the positions in the order of one field, if less compares the first 24 pairs of neighbours just as
// that field does. Otherwise it returns nil. Most sorts are by one field, and checking a guessed order takes far fewer
// calls of less than sorting does.
func guessOrder(slice any, less func(int, int) bool) []int {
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

// mergeSort returns the positions from 0 to count-1 in the stable order that less gives. It moves no elements.
func mergeSort(count int, less func(int, int) bool) []int {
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

//model:attributes pure=yes panics=yes allocations=probed temporaries=none grows=none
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

//model:attributes pure=no panics=no allocations=probed temporaries=none grows=none
//model:rearranges
func Float64s([]float64)

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func Float64sAreSorted([]float64) bool

//model:attributes pure=no panics=no allocations=probed temporaries=none grows=none
//model:rearranges
func Ints([]int)

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func IntsAreSorted([]int) bool

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func SearchInts([]int, int) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func SearchStrings([]string, string) int

//model:attributes pure=no panics=no allocations=probed temporaries=none grows=none
//model:rearranges
func Strings([]string)

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func StringsAreSorted([]string) bool
