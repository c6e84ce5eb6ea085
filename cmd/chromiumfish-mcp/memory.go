package main

import (
	"io"
	"os"
	"runtime/debug"
	"time"
)

// trimDelay is longer than the gaps in a run of scripted calls, and shorter than a model takes to think.
const trimDelay = 300 * time.Millisecond

// collectOften suits a heap in which little stays alive, so that a collection is cheap and most would be garbage.
func collectOften() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
}

// trimmingWriter gives freed memory back to the system once the answers pause. Go's runtime would take minutes over
// what one large page has needed, and a server spends most of its life between calls.
type trimmingWriter struct {
	io.Writer
	timer *time.Timer
}

// trimAfterWrites wraps the answers on stdio. An HTTP server is shared, and is left to the runtime. The caller stops
// the writer.
func trimAfterWrites(answers io.Writer) trimmingWriter {
	return trimmingWriter{Writer: answers, timer: time.AfterFunc(trimDelay, debug.FreeOSMemory)}
}

func (w trimmingWriter) Write(data []byte) (int, error) {
	w.timer.Reset(trimDelay)
	return w.Writer.Write(data)
}

func (w trimmingWriter) stop() { w.timer.Stop() }
