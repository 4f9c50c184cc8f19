// This file is built together with a program that is verified, and comes first on the command line. It turns on the
// heap profiler before the program's package variables get their values, so that their arrays are counted too.
package main

import (
	slicegrowos "os"
	slicegrowruntime "runtime"
)

var _ = func() int {
	if slicegrowos.Getenv("SLICEGROW_PROFILE") != "" {
		slicegrowruntime.MemProfileRate = 1
	}
	return 0
}()
