package process

import (
	"bytes"
	"strings"
	"sync"
)

const (
	keptLines = 30
	maxLine   = 4096
)

// tail keeps the last lines written to it.
type tail struct {
	onLine  func(string)
	mu      sync.Mutex
	partial []byte
	lines   []string
}

func (t *tail) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		t.partial = append(t.partial, piece[:min(len(piece), maxLine-len(t.partial))]...)
		if !bytes.HasSuffix(piece, []byte("\n")) {
			continue
		}
		line := strings.TrimSpace(string(t.partial))
		t.partial = t.partial[:0]
		t.mu.Lock()
		t.lines = append(t.lines[max(0, len(t.lines)-keptLines):], line)
		t.mu.Unlock()
		if t.onLine != nil {
			t.onLine(line)
		}
	}
	return len(data), nil
}
