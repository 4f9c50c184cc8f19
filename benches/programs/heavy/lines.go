package main

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// main writes 100,000 numbers as lines of ten, and reads them back.
func main() {
	var buffer bytes.Buffer
	for i := 1; i <= 100000; i++ {
		buffer.WriteString(strconv.Itoa(i))
		if i%10 == 0 {
			buffer.WriteByte('\n')
		} else {
			buffer.WriteByte(',')
		}
	}
	sum := 0
	for _, line := range strings.Split(strings.TrimSpace(buffer.String()), "\n") {
		for _, field := range strings.Split(line, ",") {
			n, _ := strconv.Atoi(field)
			sum += n
		}
	}
	fmt.Println(buffer.Len(), sum)
}
