package main

import "fmt"

// main removes the duplicates from 300,000 numbers.
func main() {
	seen := map[int]struct{}{}
	var unique []int
	for i := 0; i < 300000; i++ {
		v := i * i % 100003
		if _, ok := seen[v]; !ok {
			seen[v] = struct{}{}
			unique = append(unique, v)
		}
	}
	fmt.Println(len(unique), cap(unique))
}
