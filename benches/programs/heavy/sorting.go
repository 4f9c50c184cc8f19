package main

import (
	"fmt"
	"sort"
)

func main() {
	var scores []int
	for i := 0; i < 100000; i++ {
		scores = append(scores, i*7919%100003)
	}
	sort.Slice(scores, func(a, b int) bool { return scores[a] > scores[b] })
	fmt.Println(scores[:3])
}
