package maps

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func All[M ~map[K]V, K comparable, V any](table M) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for key, value := range table {
			if !yield(key, value) {
				break
			}
		}
	}
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Keys[M ~map[K]V, K comparable, V any](table M) iter.Seq[K] {
	return func(yield func(K) bool) {
		for key := range table {
			if !yield(key) {
				break
			}
		}
	}
}

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Values[M ~map[K]V, K comparable, V any](table M) iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, value := range table {
			if !yield(value) {
				break
			}
		}
	}
}

//model:inline
//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func Insert[M ~map[K]V, K comparable, V any](table M, source iter.Seq2[K, V]) {
	for key, value := range source {
		table[key] = value
	}
}

//model:inline
//model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
func Collect[K comparable, V any](source iter.Seq2[K, V]) map[K]V {
	table := map[K]V{}
	Insert(table, source)
	return table
}

//model:inline
//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
func DeleteFunc[M ~map[K]V, K comparable, V any](table M, remove func(K, V) bool) {
	for key, value := range table {
		if remove(key, value) {
			delete(table, key)
		}
	}
}

//model:inline
//model:attributes pure=yes panics=comparing allocations=modelled temporaries=none grows=none
func EqualFunc[M ~map[K]V, N ~map[K]W, K comparable, V, W any](a M, b N, equal func(V, W) bool) bool {
	if len(a) != len(b) {
		return false
	}
	for key, own := range a {
		if other, found := b[key]; !(found && equal(own, other)) {
			return false
		}
	}
	return true
}

//model:attributes pure=yes panics=no allocations=probed temporaries=none grows=none
func Clone[M ~map[K]V, K comparable, V any](M) M

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func Copy[M1 ~map[K]V, M2 ~map[K]V, K comparable, V any](M1, M2)

//model:attributes pure=yes panics=comparing allocations=modelled temporaries=none grows=none
func Equal[M1 ~map[K]V, M2 ~map[K]V, K comparable, V comparable](M1, M2) bool
