package main

import (
	"strconv"
	"testing"
)

var (
	numbers []int
	names   []string
)

func BenchmarkAppend(b *testing.B) {
	for b.Loop() {
		var s []int
		for i := range 1000 {
			s = append(s, i)
		}
		numbers = s
	}
}

func BenchmarkMake(b *testing.B) {
	for b.Loop() {
		s := make([]int, 0, 1000)
		for i := range 1000 {
			s = append(s, i)
		}
		numbers = s
	}
}

func BenchmarkNames(b *testing.B) {
	for range b.N {
		var s []string
		for i := range 200 {
			s = append(s, "user"+strconv.Itoa(i))
		}
		names = s
	}
}
