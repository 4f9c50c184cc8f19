package main

import (
	"fmt"
	"strings"
)

// main formats 100,000 labels and joins them.
func main() {
	labels := make([]string, 0, 100000)
	for i := 0; i < cap(labels); i++ {
		labels = append(labels, fmt.Sprintf("row %d", i))
	}
	fmt.Println(len(strings.Join(labels, ", ")))
}
