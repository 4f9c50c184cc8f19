package os

var Stdout *File = &File{new(int)}
var Stderr *File = &File{new(int)}

func Exit(code int) { exit(code) }

func (f *File) Write(bytes []byte) (int, error) {
	if f != Stdout && f != Stderr {
		refuse("files")
	}
	write(bytes)
	return len(bytes), nil
}

func (f *File) WriteString(text string) (int, error) { return f.Write(alias(text)) }
