// This file is built together with a program that is verified. If SLICEGROW_PROFILE names a file, it calls the
// program's main, and then writes the heap profile there in the form that evidence.rs reads.
// The imports have unusual names so that they can't clash with the program's own declarations.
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
		// The profile can lag behind by a few garbage collections, so run enough of them to bring it up to date.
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
	// The compiler can't inline a call through a slice element, so main runs just as it does on its own.
	for _, run := range []func(){main} {
		run()
	}
}
