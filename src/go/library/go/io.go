package io

var EOF error = errors.New("EOF")
var ErrShortWrite error = errors.New("short write")
var ErrUnexpectedEOF error = errors.New("unexpected EOF")

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=0
func WriteString(w Writer, text string) (int, error) {
	if own, takes := w.(interface{ WriteString(string) (int, error) }); takes {
		return own.WriteString(text)
	}
	return w.Write([]byte(text))
}

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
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

// readMore fills what it can of the spare capacity. The flag says that the reader has ended.
func readMore(r Reader, held []byte) ([]byte, bool, error) {
	count, err := r.Read(held[len(held):cap(held)])
	if held = held[:len(held)+count]; err == EOF {
		return held, true, nil
	}
	return held, err != nil, err
}

//model:attributes pure=no panics=yes allocations=unknown temporaries=none grows=none
func ReadAll(r Reader) ([]byte, error) {
	if ChunkedReadAll {
		return readChunks(r)
	}
	held := regrow(nil, 512, false)
	for {
		longer, ended, err := readMore(r, held)
		if held = longer; ended {
			reached(held)
			return held, err
		}
		if len(held) == cap(held) {
			held = append(held, "\x00"...)[:len(held)]
		}
	}
}

// readChunks copies nothing until the end, and then everything once.
func readChunks(r Reader) ([]byte, error) {
	full, chunk, total := make([][]byte, 0, 4), regrow(nil, 512, false), 0
	for size := 256; ; {
		longer, ended, err := readMore(r, chunk)
		chunk = longer
		if ended && total > 0 {
			last := chunk
			chunk = gather(total + len(last))
			for _, part := range full {
				chunk = append(chunk, part...)
			}
			chunk = append(chunk, last...)
		}
		if ended {
			reached(chunk)
			return chunk, err
		}
		if cap(chunk)-len(chunk) < cap(chunk)/16 {
			full, total = append(full, chunk), total+len(chunk)
			chunk, size = regrow(nil, size, true), size+size/2
		}
	}
}
