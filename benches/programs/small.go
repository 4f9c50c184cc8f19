package main

import "fmt"

func main() {
	days := []string{"Mon", "Tue", "Wed", "Thu"}
	early := days[:2]
	early = append(early, "Sun")
	late := append(days[2:], "Fri")
	fmt.Println(days, early, late, cap(early), cap(late))
}
