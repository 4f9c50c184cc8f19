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

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func (o *Once) Do(work func()) {
	if o.done == 0 {
		o.m.Lock()
		defer func() { o.done, o.m.state = 1, 0 }()
		work()
	}
}
