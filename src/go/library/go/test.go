// The tests and examples of package testing, and what benchmarks have in common with them. This file calls their
// functions, and eval/go_test keeps their state and prints their results.
package testing

// newT returns a new T. It is not counted as an allocation, because the author's code does not make it. The argument only
// tells the type.
func newT(*T) *T

// beginTest and beginExample announce a test or an example, and return the id that the primitives below take. The parent
// is the id of the test that calls Run, or 0.
func beginTest(parent int, name string) int
func beginExample(name string) int

// checkExample makes the example fail unless it has printed what is wanted.
func checkExample(id int, wanted string, isUnordered bool)

// endTest reports the result of a test or an example, and returns whether it has not failed.
func endTest(id int, hasPanicked bool) bool

// endBlock reports whether all of a block's tests, examples and benchmarks have passed.
func endBlock()

// callTest and call run work as if on a goroutine of its own. They return false if stop has ended it. If it panics, the
// author's deferred calls further down the stack don't run, because in Go they belong to other goroutines.
func callTest(work func(*T), t *T) bool
func call(work func()) bool

// stop ends the goroutine of a test that has failed or is to be skipped, as runtime.Goexit does.
func stop(id int, skips bool)

// fail marks a test and its parents as failed. The message is only for the error that stops the build.
func fail(id int, message string)

func logMessage(id int, message string)
func hasFailed(id int) bool
func isSkipped(id int) bool
func nameOf(id int) string

// requireRunning refuses the program unless the test has begun and not ended.
func requireRunning(id int)

// runTest runs one of a block's Test functions.
func runTest(name string, work func(*T)) bool { return runSubtest(0, name, work) }

func runSubtest(parent int, name string, work func(*T)) bool {
	t := newT(nil)
	t.c.id = beginTest(parent, name)
	defer t.c.endIfPanicking()
	callTest(work, t)
	t.c.cleanUp()
	return t.c.end()
}

// runExample runs one of a block's Example functions, and compares what it prints with its comment.
func runExample(name string, work func(), wanted string, isUnordered bool) bool {
	t := newT(nil)
	t.c.id = beginExample(name)
	defer t.c.endIfPanicking()
	call(work)
	checkExample(t.c.id, wanted, isUnordered)
	return t.c.end()
}

func (c *common) end() bool {
	c.hasEnded = true
	return endTest(c.id, false)
}

// endIfPanicking runs the cleanups and reports the test before a panic ends the program.
func (c *common) endIfPanicking() {
	if !c.hasEnded {
		c.isPanicking = true
		c.cleanUp()
		endTest(c.id, true)
	}
}

// cleanUp calls the functions that were given to Cleanup, the latest first.
func (c *common) cleanUp() {
	c.isCleaning = true
	for c.cleanups != nil {
		work := c.cleanups.work
		c.cleanups = c.cleanups.earlier
		if !call(work) && c.isPanicking {
			refuse("FailNow or SkipNow in a cleanup during a panic")
		}
	}
	c.isCleaning = false
}

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func (t *T) Run(name string, work func(*T)) bool {
	requireRunning(t.c.id)
	if t.c.isCleaning {
		refuse("t.Run in a cleanup")
	}
	return runSubtest(t.c.id, name, work)
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func Short() bool

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
func Verbose() bool

func (c *common) logAndFail(message string) {
	logMessage(c.id, message)
	fail(c.id, message)
}

func (c *common) fatal(message string) {
	c.logAndFail(message)
	stop(c.id, false)
}

func (c *common) failNow() {
	fail(c.id, "")
	stop(c.id, false)
}

func (c *common) skip(message string) {
	logMessage(c.id, message)
	stop(c.id, true)
}

// The real T and B get the methods below from a struct that both embed. Here each has its own, so that the facts
// can be recorded by calling them. The page shows no file or line, so Helper has nothing to do.

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (t *T) Cleanup(work func()) {
	requireRunning(t.c.id)
	t.c.cleanups = &cleanup{work, t.c.cleanups}
}

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (t *T) Error(operands ...any) { t.c.logAndFail(fmt.Sprintln(operands...)) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (t *T) Errorf(format string, operands ...any) { t.c.logAndFail(fmt.Sprintf(format, operands...)) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:promoted
func (t *T) Fail() { fail(t.c.id, "") }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (t *T) FailNow() { t.c.failNow() }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:promoted
func (t *T) Failed() bool { return hasFailed(t.c.id) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (t *T) Fatal(operands ...any) { t.c.fatal(fmt.Sprintln(operands...)) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (t *T) Fatalf(format string, operands ...any) { t.c.fatal(fmt.Sprintf(format, operands...)) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (t *T) Helper() { requireRunning(t.c.id) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (t *T) Log(operands ...any) { logMessage(t.c.id, fmt.Sprintln(operands...)) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (t *T) Logf(format string, operands ...any) {
	logMessage(t.c.id, fmt.Sprintf(format, operands...))
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:promoted
func (t *T) Name() string { return nameOf(t.c.id) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (t *T) Skip(operands ...any) { t.c.skip(fmt.Sprintln(operands...)) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (t *T) Skipf(format string, operands ...any) { t.c.skip(fmt.Sprintf(format, operands...)) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (t *T) SkipNow() { stop(t.c.id, true) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:promoted
func (t *T) Skipped() bool { return isSkipped(t.c.id) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (b *B) Cleanup(work func()) {
	requireRunning(b.c.id)
	b.c.cleanups = &cleanup{work, b.c.cleanups}
}

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (b *B) Error(operands ...any) { b.c.logAndFail(fmt.Sprintln(operands...)) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (b *B) Errorf(format string, operands ...any) { b.c.logAndFail(fmt.Sprintf(format, operands...)) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:promoted
func (b *B) Fail() { fail(b.c.id, "") }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (b *B) FailNow() { b.c.failNow() }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:promoted
func (b *B) Failed() bool { return hasFailed(b.c.id) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (b *B) Fatal(operands ...any) { b.c.fatal(fmt.Sprintln(operands...)) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (b *B) Fatalf(format string, operands ...any) { b.c.fatal(fmt.Sprintf(format, operands...)) }

// The real Helper allocates only the first time that a place calls it, which leaves the steady figures as they are.
//
//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:promoted
func (b *B) Helper() { requireRunning(b.c.id) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (b *B) Log(operands ...any) { logMessage(b.c.id, fmt.Sprintln(operands...)) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (b *B) Logf(format string, operands ...any) {
	logMessage(b.c.id, fmt.Sprintf(format, operands...))
}

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:promoted
func (b *B) Name() string { return nameOf(b.c.id) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (b *B) Skip(operands ...any) { b.c.skip(fmt.Sprintln(operands...)) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (b *B) Skipf(format string, operands ...any) { b.c.skip(fmt.Sprintf(format, operands...)) }

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
//model:promoted
func (b *B) SkipNow() { stop(b.c.id, true) }

//model:attributes pure=no panics=yes allocations=modelled temporaries=none grows=none
//model:promoted
func (b *B) Skipped() bool { return isSkipped(b.c.id) }
