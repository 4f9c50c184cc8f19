package main

import "fmt"

type order struct {
	id, customer int
	item         string
	price        float64
	paid         bool
}

// main filters and sums 100,000 structs.
func main() {
	items := []string{"tea", "rice", "ink"}
	var orders []order
	for i := 0; i < 100000; i++ {
		orders = append(orders, order{i, i % 1000, items[i%3], float64(i%50) + 0.5, i%7 != 0})
	}
	paid := orders[:0]
	for _, o := range orders {
		if o.paid && o.item != "ink" {
			paid = append(paid, o)
		}
	}
	totals := map[int]float64{}
	for i := range paid {
		totals[paid[i].customer] += paid[i].price
	}
	fmt.Println(len(paid), cap(paid), totals[1])
}
