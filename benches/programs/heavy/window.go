package main

import "fmt"

// main finds the greatest number in each window of 100, with a queue of indexes.
func main() {
	s := make([]int, 200000)
	for i := range s {
		s[i] = i * 7919 % 10007
	}
	var queue []int
	sum := 0
	for i, v := range s {
		for len(queue) > 0 && s[queue[len(queue)-1]] <= v {
			queue = queue[:len(queue)-1]
		}
		queue = append(queue, i)
		if queue[0] <= i-100 {
			queue = queue[1:]
		}
		sum += s[queue[0]]
	}
	fmt.Println(sum)
}
