package io

var EOF error = errors.New("EOF")
var ErrShortWrite error = errors.New("short write")
var ErrUnexpectedEOF error = errors.New("unexpected EOF")
var ErrNoProgress error = errors.New("multiple Read calls return no data or error")
var Discard Writer = newDiscard()

// newDiscard returns the value of Discard, which came to this package together with ReadAll.
func newDiscard() Writer {
	if !ReadAllInIo {
		refuse("io.Discard before Go 1.16")
	}
	return discard{}
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func (d discard) Write(bytes []byte) (int, error) { return len(bytes), nil }

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func (d discard) WriteString(text string) (int, error) { return len(text), nil }

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=0
func WriteString(w Writer, text string) (int, error) {
	if own, hasMethod := w.(interface{ WriteString(string) (int, error) }); hasMethod {
		return own.WriteString(text)
	}
	copied := []byte(text)
	countMemory(copied)
	return w.Write(copied)
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func ReadFull(r Reader, into []byte) (count int, err error) {
	for count < len(into) && err == nil {
		more := 0
		more, err = r.Read(into[count:])
		count += more
	}
	if count == len(into) {
		err = nil
	} else if count > 0 && err == EOF {
		err = ErrUnexpectedEOF
	}
	return count, err
}

// readMore reads once into the spare capacity of buffer, and returns the longer slice. The second result says that the
// reader has ended or failed. io.EOF is not returned as an error.
func readMore(r Reader, buffer []byte) ([]byte, bool, error) {
	count, err := r.Read(buffer[len(buffer):cap(buffer)])
	if buffer = buffer[:len(buffer)+count]; err == EOF {
		return buffer, true, nil
	}
	return buffer, err != nil, err
}

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func ReadAll(r Reader) ([]byte, error) {
	if ChunkedReadAll {
		return readChunks(r)
	}
	// The real ReadAll starts with a capacity of 512 bytes.
	buffer := regrow(nil, 512, false)
	for {
		longer, ended, err := readMore(r, buffer)
		if buffer = longer; ended {
			reached(buffer)
			return buffer, err
		}
		if len(buffer) == cap(buffer) {
			// Appending one byte grows the array by append's usual rule. The form with ... never gets a stack buffer.
			buffer = append(buffer, "\x00"...)[:len(buffer)]
			countGrowth(buffer)
			countCopy(len(buffer))
		}
	}
}

// readChunks is ReadAll from Go 1.26. It reads into a chunk of 512 bytes, then into one of 256, and then into chunks
// that are each half as large again. At the end it copies them all into one slice.
func readChunks(r Reader) ([]byte, error) {
	fullChunks, chunk, total := make([][]byte, 0, 4), regrow(nil, 512, false), 0
	for size := 256; ; {
		longer, ended, err := readMore(r, chunk)
		chunk = longer
		if ended && total > 0 {
			last := chunk
			chunk = gather(total + len(last))
			for _, part := range fullChunks {
				chunk = append(chunk, part...)
			}
			chunk = append(chunk, last...)
		}
		if ended {
			reached(chunk)
			return chunk, err
		}
		// A chunk counts as full once less than a sixteenth of it is free.
		if cap(chunk)-len(chunk) < cap(chunk)/16 {
			wasFull := len(fullChunks) == cap(fullChunks)
			if fullChunks, total = append(fullChunks, chunk), total+len(chunk); wasFull {
				// Passing the slice itself would make its first array escape.
				countWords(3*cap(fullChunks), true)
			}
			chunk, size = regrow(nil, size, true), size+size/2
		}
	}
}
