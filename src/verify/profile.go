// Built beside a program, this runs it under the heap profiler if SLICEGROW_PROFILE names a file.
// The imports have odd names so that they can't clash with the program's own.
package main

import (
	slicegrowfmt "fmt"
	slicegrowos "os"
	slicegrowruntime "runtime"
)

func init() {
	path := slicegrowos.Getenv("SLICEGROW_PROFILE")
	if path == "" {
		return
	}
	defer func() {
		recover()
		// The profile lags behind by up to three collections.
		for range [3]struct{}{} {
			slicegrowruntime.GC()
		}
		slicegrowruntime.MemProfileRate = 0
		count, _ := slicegrowruntime.MemProfile(nil, true)
		records := make([]slicegrowruntime.MemProfileRecord, count+100)
		count, _ = slicegrowruntime.MemProfile(records, true)
		file, _ := slicegrowos.Create(path)
		for _, record := range records[:count] {
			line := slicegrowfmt.Sprint(record.AllocObjects, record.AllocBytes)
			frames := slicegrowruntime.CallersFrames(record.Stack())
			for more := record.AllocObjects > 0; more; {
				var frame slicegrowruntime.Frame
				frame, more = frames.Next()
				line += slicegrowfmt.Sprintf("\t%s:%d %s", frame.File, frame.Line, frame.Function)
			}
			slicegrowfmt.Fprintln(file, line)
		}
		slicegrowos.Exit(0)
	}()
	// A call through a slice is not inlined, so main runs as it was compiled.
	for _, run := range []func(){main} {
		run()
	}
}
