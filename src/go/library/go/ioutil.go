package ioutil

//model:attributes pure=no panics=yes allocations=probed temporaries=none grows=none
func ReadAll(r io.Reader) ([]byte, error) {
	if ReadAllInIo {
		return io.ReadAll(r)
	}
	var buffer bytes.Buffer
	// Before Go 1.16, ReadAll reads into a bytes.Buffer that starts with a capacity of 512 bytes.
	buffer.buf = regrow(nil, 512, false)
	_, err := buffer.ReadFrom(r)
	return buffer.Bytes(), err
}
