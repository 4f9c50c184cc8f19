package utf8

//model:inline
func AppendRune(text []byte, next rune) []byte {
	if 0 <= next && next < RuneSelf {
		return append(text, byte(next))
	}
	return append(text, string(next)...)
}
