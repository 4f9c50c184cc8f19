package json

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func Marshal(any) ([]byte, error)
