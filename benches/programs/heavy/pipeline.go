package main

import "fmt"

func filter(s []int, keep func(int) bool) []int {
	var kept []int
	for _, v := range s {
		if keep(v) {
			kept = append(kept, v)
		}
	}
	return kept
}

func gcd(a, b int) int {
	if b == 0 {
		return a
	}
	return gcd(b, a%b)
}

// main makes about a million small calls.
func main() {
	s := make([]int, 100000)
	for i := range s {
		s[i] = i + 1
	}
	coprime := filter(s, func(v int) bool { return gcd(v, 30030) == 1 })
	odd := filter(coprime, func(v int) bool { return v%4 == 1 })
	fmt.Println(len(coprime), len(odd), cap(odd))
}
