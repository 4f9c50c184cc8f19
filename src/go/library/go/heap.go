package heap

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func Init(h Interface) {
	count := h.Len()
	for parents := count / 2; parents > 0; parents-- {
		siftDown(h, parents-1, count)
	}
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func Push(h Interface, item any) {
	h.Push(item)
	siftUp(h, h.Len()-1)
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func Pop(h Interface) any {
	last := h.Len() - 1
	h.Swap(0, last)
	siftDown(h, 0, last)
	return h.Pop()
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func Fix(h Interface, at int) {
	if siftDown(h, at, h.Len()) == at {
		siftUp(h, at)
	}
}

// siftUp moves the item at the given position towards the root, for as long as it is less than its parent.
func siftUp(h Interface, at int) {
	for parent := (at - 1) / 2; parent != at && h.Less(at, parent); at, parent = parent, (parent-1)/2 {
		h.Swap(parent, at)
	}
}

// siftDown moves the item at the given position towards the leaves of a heap of count items, and returns its new
// position. It calls Less with the same arguments as the real one, since a program can see those calls.
func siftDown(h Interface, at, count int) int {
	for child := 2*at + 1; 0 <= child && child < count; at, child = child, 2*child+1 {
		if child+1 < count && (HeapPrefersLeft && h.Less(child+1, child) || !HeapPrefersLeft && !h.Less(child, child+1)) {
			child++
		}
		if !h.Less(child, at) {
			break
		}
		h.Swap(at, child)
	}
	return at
}
