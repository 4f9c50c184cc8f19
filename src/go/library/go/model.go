// Package model is what the other files here may use besides Go and the names of features. All of it is written in Rust.
package model

// refuse stops the run as unsupported.
func refuse(what string)

// block stops the run, since nothing could ever wake the one goroutine.
func block()

func write(text []byte)
func exit(code int)

// view and alias share their operand's bytes.
func view(bytes []byte) string
func alias(text string) []byte

// lend gives a copy whose capacity is not known, and that must not be used after revoke.
func lend(text string) []byte
func revoke(lent []byte)

// regrow copies held into an array for at least wanted bytes, or for exactly so many unless it is rounded.
func regrow(held []byte, wanted int, rounded bool) []byte

// gather is regrow for an array that this many bytes are then copied into.
func gather(count int) []byte

// reached tells the views what became of a slice that the library has grown.
func reached(bytes []byte)

// scratch gives an array that real Go does not make.
func scratch(count int) []int

func isSlice(value any) bool
func length(slice any) int
func swap(slice any, a, b int)
func arrange(slice any, order []int)

// duplicate copies a slice to an array that real Go does not make, and unmoved compares the two at one index.
func duplicate(slice any) any
func unmoved(twin, slice any, at int) bool

// keys counts the numbers and strings that an element is, or starts with as fields. Key 2n is the nth of them rising,
// and 2n+1 the same falling.
func keys(slice any) int
func precedes(slice any, key, a, b int) bool
func orderBy(slice any, key int) []int

// alike tells whether nothing can tell two elements apart.
func alike(slice any, a, b int) bool

// watch starts to look out for effects, and unwatch stops the run if there were any, or if the sort is not sound.
func watch() (int, int, bool)
func unwatch(printed, outer int, disturbed, sound bool)

// takeShuffled tells whether the slice is in a map's order, which it then counts as no longer being.
func takeShuffled(slice any) bool

// allocations counts those since it was called with start.
func allocations(start bool) int

// wrapping is Sprintf, and also gives the operands of %w.
func wrapping(format string, operands []any) (string, []any)

func isComparable(value any) bool

// assign stores err where target points, if it fits there.
func assign(target any, err error) bool

// The status of these is 0, 1 for bad syntax, or 2 for a number out of range.
func parseInteger(text string, base, bits int, signed bool) (uint64, int)
func parseFloat(text string, bits int) (float64, int)

// typeOf gives the number of the value's type, plus one.
func typeOf(value any) uintptr
