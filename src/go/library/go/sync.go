// A program has only one goroutine here. So a lock is just a flag or a count, and waiting for one is a deadlock.
package sync

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (m *Mutex) TryLock() bool {
	was := m.state
	m.state = 1
	return was == 0
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (m *Mutex) Lock() {
	if m.state != 0 {
		block()
	}
	m.state = 1
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (m *Mutex) Unlock() {
	if m.state == 0 {
		refuse("the fatal error of unlocking a mutex that is not locked")
	}
	m.state = 0
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (m *RWMutex) Unlock() { m.w.Unlock() }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (m *RWMutex) Lock() {
	if m.w.Lock(); m.readers > 0 {
		block()
	}
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (m *RWMutex) RLock() {
	if m.readers++; m.w.state != 0 {
		block()
	}
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func (m *RWMutex) RUnlock() {
	if m.readers--; m.readers < 0 {
		refuse("the fatal error of unlocking a mutex that is not locked")
	}
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func (o *Once) Do(work func()) {
	if o.done == 0 {
		o.m.Lock()
		defer func() { o.done, o.m.state = 1, 0 }()
		work()
	}
}

// A Pool follows the real one on a single processor (sync/pool.go and sync/poolqueue.go). An item goes into a private
// slot if that is free, and otherwise onto a stack. Get takes from the private slot first. The real stack is a chain of
// rings, each twice as large as the one before, and only the newest ring takes new items.

// hasLostItems reports whether garbage collections have emptied a pool that was last used at this moment.
func hasLostItems(used *poolTime) bool

// noteUse stores the present moment.
func noteUse(used *poolTime)

// startPool notes that a pool allocates a slot for each processor, and that their number is not known.
func startPool()

// open returns the pool's items, after it has dropped those that the garbage collector has taken.
func (p *Pool) open() *poolItems {
	if p == nil {
		refuse("the panic of a nil sync.Pool")
	}
	if p.items != nil && p.items.owner != p {
		refuse("a copy of a sync.Pool that has been used")
	}
	if p.items == nil || hasLostItems(&p.items.used) {
		startPool()
		p.items = &poolItems{owner: p}
	}
	noteUse(&p.items.used)
	return p.items
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func (p *Pool) Put(item any) {
	if item == nil {
		return
	}
	items := p.open()
	if items.private == nil {
		items.private = item
		return
	}
	if items.inRing == items.ringSize {
		items.ringSize, items.inRing = max(8, 2*items.ringSize), 0
		// A link of the chain has a counter of 64 bits, the slice of its ring, and two pointers. A slot has two words.
		countWords(64/strconv.IntSize+5, true)
		countWords(2*items.ringSize, true)
	}
	items.shared = &poolLink{item, items.shared}
	items.inRing++
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func (p *Pool) Get() any {
	items := p.open()
	item := items.private
	if items.private = nil; item == nil && items.shared != nil {
		item, items.shared = items.shared.item, items.shared.older
		items.inRing = max(0, items.inRing-1)
	}
	if item == nil && p.New != nil {
		return p.New()
	}
	return item
}
