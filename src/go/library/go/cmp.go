package cmp

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Compare[T Ordered](T, T) int

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func Less[T Ordered](T, T) bool

//model:attributes pure=yes panics=comparing allocations=modelled temporaries=none grows=none
func Or[T comparable](...T) T
