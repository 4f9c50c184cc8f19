package main

import "fmt"

// main fills a knapsack table of 100 items by 10,000 weights.
func main() {
	const items, room = 100, 10000
	best := make([][]int, items+1)
	best[0] = make([]int, room+1)
	for i := 1; i <= items; i++ {
		best[i] = make([]int, room+1)
		weight, worth := i*37%400+1, i*53%90+1
		for w := 0; w <= room; w++ {
			best[i][w] = best[i-1][w]
			if w >= weight && best[i-1][w-weight]+worth > best[i][w] {
				best[i][w] = best[i-1][w-weight] + worth
			}
		}
	}
	fmt.Println(best[items][room])
}
