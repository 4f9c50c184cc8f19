package os

// A File has a single pointer, like the real one. The model tells the two standard files by their addresses.
var Stdout *File = &File{new(int)}
var Stderr *File = &File{new(int)}

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
func Exit(code int) { exit(code) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
func (f *File) Write(bytes []byte) (int, error) {
	if f != Stdout && f != Stderr {
		refuse("files")
	}
	write(bytes, f == Stderr)
	return len(bytes), nil
}

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
func (f *File) WriteString(text string) (int, error) { return f.Write(alias(text)) }
