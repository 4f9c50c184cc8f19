package main

import "fmt"

// main smooths a 300 by 300 grid three times.
func main() {
	const n = 300
	grid, next := make([][]float64, n), make([][]float64, n)
	for i := range grid {
		grid[i], next[i] = make([]float64, n), make([]float64, n)
		grid[i][i] = 1024
	}
	for round := 0; round < 3; round++ {
		for i := 1; i < n-1; i++ {
			for j := 1; j < n-1; j++ {
				next[i][j] = (grid[i-1][j] + grid[i+1][j] + grid[i][j-1] + grid[i][j+1]) / 4
			}
		}
		grid, next = next, grid
	}
	fmt.Println(grid[n/2][n/2-3 : n/2+4])
}
