// Built beside a program and before it, this has the heap profiler see the package's variables get their values.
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
