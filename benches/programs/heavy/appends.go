package main

import "fmt"

func main() {
	var s []int
	for i, last := 0, 0; i < 100000; i++ {
		s = append(s, i)
		if cap(s) != last {
			fmt.Printf("%6d %6d %5.2f\n", len(s), cap(s), float64(cap(s))/float64(len(s)))
			last = cap(s)
		}
	}
}
