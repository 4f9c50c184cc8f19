package ioutil

func ReadAll(r io.Reader) ([]byte, error) {
	if ReadAllInIo {
		return io.ReadAll(r)
	}
	var buffer bytes.Buffer
	buffer.buf = regrow(nil, 512, false)
	_, err := buffer.ReadFrom(r)
	return buffer.Bytes(), err
}
