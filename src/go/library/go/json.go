package json

//model:attributes pure=no panics=no allocations=unknown temporaries=none grows=none
func Marshal(any) ([]byte, error)
