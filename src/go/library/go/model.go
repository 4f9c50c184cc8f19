// Package model has the primitives that the other files here need besides plain Go. They may call these without the
// package's name, and an author can't call them at all. Each is implemented in Rust, by a row in eval/natives.
package model

// refuse stops the run with the error that slicegrow does not support what the text describes.
func refuse(what string)

// block stops the run as a deadlock, since nothing could ever wake the only goroutine.
func block()

// write adds text to the program's output.
func write(text []byte, isStandardError bool)

// exit ends the program at once, as os.Exit does.
func exit(code int)

// view returns a string that shares the bytes of the slice, without copying them.
func view(bytes []byte) string

// alias returns a slice that shares the bytes of the string, without copying them.
func alias(text string) []byte

// regrow copies old into a new array with a capacity of wanted bytes, and records that as a growth for the views. If
// rounded is set, the capacity is rounded up to the size class.
func regrow(old []byte, wanted int, rounded bool) []byte

// gather returns an empty slice with a new array for at least count bytes. The views are told that count bytes are
// copied into it, which the caller then does.
func gather(count int) []byte

// reached tells the views the final length and capacity of a slice that the library has grown.
func reached(bytes []byte)

// scratch returns count zeros for the model's own use. Real Go makes no such array, so no view shows it.
func scratch(count int) []int

// isSlice reports whether value holds a slice.
func isSlice(value any) bool

// length returns the length of the slice that its argument holds.
func length(slice any) int

// swap exchanges the elements at a and b.
func swap(slice any, a, b int)

// arrange rearranges the slice, so that the element that was at order[i] ends up at i.
func arrange(slice any, order []int)

// duplicate returns a copy of the slice, with the same type. Real Go makes no such array, so no view shows it.
func duplicate(slice any) any

// unmoved reports whether a copy from duplicate still has the same element as the original slice at one index.
func unmoved(copied, slice any, at int) bool

// keys returns how many sort keys the slice's elements have. A key is the element itself if that is a number or a
// string, or else such a field among the first few of a struct.
func keys(slice any) int

// precedes reports whether the element at a comes before the one at b by a key. Here key 2n means the nth of those that
// keys counts in ascending order, and key 2n+1 means the same one in descending order.
func precedes(slice any, key, a, b int) bool

// orderBy returns the positions of the slice's elements, sorted stably by a key. The key is numbered as for precedes.
func orderBy(slice any, key int) []int

// alike reports whether the elements at a and b are identical, so that no program could notice if they were swapped.
func alike(slice any, a, b int) bool

// watch starts to look out for side effects, which are output and writes to memory that already exists. Its three
// results only save the state from before, and must be passed on to unwatch.
func watch() (int, int, bool)

// unwatch ends what watch started. It refuses the run if there was a side effect in between, or if sound is false,
// which means that the sort's result is not certain.
func unwatch(printed, outer int, disturbed, sound bool)

// takeShuffled reports whether the slice's elements are in the random order of a range over a map. It also clears that
// mark, because the caller is about to sort them.
func takeShuffled(slice any) bool

// countMemory enters in the ledger the variable that a pointer points to, the array of a slice, or the bytes of a string.
// The views then take that memory to be on the heap.
func countMemory(reference any)

// countGrowth is countMemory for an array that replaces a full one.
func countGrowth(slice any)

// countWords enters in the ledger an object of this many words, which may or may not hold pointers.
func countWords(words int, hasPointers bool)

// countString enters in the ledger a string on the heap that is converted from this many bytes.
func countString(length int)

// countBuilder enters in the ledger the array of a new strings.Builder that is grown to size, and returns its capacity.
func countBuilder(size int) int

// countAppend enters in the ledger the array that a slice of bytes needs for more bytes, if any. It returns the new
// capacity.
func countAppend(length, capacity, more int) int

// countCopy enters in the ledger that this many bytes are copied from one array to another.
func countCopy(bytes int)

// countFields enters in the ledger the list in which the real FieldsFunc notes this many fields.
func countFields(fields int)

// countSwapper enters in the ledger the function that the real sort.Slice makes to swap the slice's elements.
func countSwapper(slice any)

// isResultLocal reports whether the result of the running function is on its caller's stack. A function with
// allocations=by-escape must call it once, before any other function.
func isResultLocal() bool

// keepResultLocal tells the function with allocations=by-escape that is called next that its result is on the stack.
func keepResultLocal()

// leaveUncounted notes that the model does not know what this call of the function with this path allocates.
func leaveUncounted(path string)

// isComparable reports whether the dynamic type of value can be compared with ==.
func isComparable(value any) bool

// assign stores err in the variable that target points to, if err's type fits that variable, and reports whether it
// did. It refuses the run if target is not valid for errors.As.
func assign(target any, err error) bool

// parseInteger parses text as strconv.ParseInt does, or as ParseUint if signed is false. Its second result is 0 for
// success, 1 for bad syntax, or 2 for a number that is out of range.
func parseInteger(text string, base, bits int, signed bool) (uint64, int)

// parseFloat parses text as strconv.ParseFloat does. Its second result is 0 for success, 1 for bad syntax, or 2 for a
// number that is out of range.
func parseFloat(text string, bits int) (float64, int)

// typeOf returns the number of the dynamic type of value in the model's table of types, plus one.
func typeOf(value any) uintptr

// chance returns an arbitrary number. The program is refused if that number can change what it prints or allocates.
//
//model:chance
func chance() uint64
