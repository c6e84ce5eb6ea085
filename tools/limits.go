package tools

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	maxLine = 4 << 20
	// oversized stands for the tool of a request that was too long to read.
	oversized = "(oversized request)"
	shelfSize = 64
)

// lineLimiter passes on lines of input, and replaces one that is too long with a call that gets it refused.
type lineLimiter struct {
	in   *bufio.Reader
	line []byte
}

func newLineLimiter(in io.Reader) *lineLimiter {
	return &lineLimiter{in: bufio.NewReaderSize(in, 64<<10)}
}

// requestID finds the id of a request, which clients write before or after its params.
var requestID = regexp.MustCompile(`^[^{]*\{[^{]*?"id"\s*:\s*(-?\d+|"[^"\\]*")|"id"\s*:\s*(-?\d+|"[^"\\]*")[^{}]*\}\s*$`)

func (l *lineLimiter) Read(into []byte) (int, error) {
	for size := 0; len(l.line) == 0 || size > 0; {
		chunk, err := l.in.ReadSlice('\n')
		if size += len(chunk); size > maxLine {
			// Only the two ends are kept.
			l.line = append(l.line[:200:200], l.line[max(200, len(l.line)-200):]...)
		}
		l.line = append(l.line, chunk...)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if len(l.line) == 0 {
			return 0, err
		}
		if size > maxLine {
			id := "null"
			if found := requestID.FindSubmatch(l.line); found != nil {
				id = string(found[1]) + string(found[2])
			}
			l.line = fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"method":"tools/call","params":{"name":%q}}`+"\n", id, oversized)
		}
		break
	}
	n := copy(into, l.line)
	l.line = l.line[n:]
	return n, nil
}

// shelf keeps the latest few values under tokens that can't be guessed.
type shelf[T any] struct {
	mu     sync.Mutex
	tokens []string
	values []T
}

func (s *shelf[T]) put(value T) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	token := strings.ToLower(rand.Text()[:8])
	drop := max(0, len(s.tokens)+1-shelfSize)
	s.tokens, s.values = append(slices.Delete(s.tokens, 0, drop), token), append(slices.Delete(s.values, 0, drop), value)
	return token
}

// get returns a value; with take, for the only time.
func (s *shelf[T]) get(token string, take bool) (value T, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.Index(s.tokens, token)
	if at < 0 {
		return value, false
	}
	if value = s.values[at]; take {
		s.tokens, s.values = slices.Delete(s.tokens, at, at+1), slices.Delete(s.values, at, at+1)
	}
	return value, true
}

// idleWatch runs a function once no call has run for a while.
type idleWatch struct {
	mu      sync.Mutex
	timeout time.Duration
	timer   *time.Timer
	calls   int
	last    time.Time
}

func (w *idleWatch) start(timeout time.Duration, onIdle func()) {
	if timeout <= 0 {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timeout = timeout
	w.timer = time.AfterFunc(timeout, func() {
		// The lock makes a call that arrives now wait for the close, and then start afresh.
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.timer != nil && w.calls == 0 && time.Since(w.last) >= timeout {
			onIdle()
		}
	})
}

func (w *idleWatch) busy() (done func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.calls++
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.calls, w.last = w.calls-1, time.Now(); w.timer != nil {
			w.timer.Reset(w.timeout)
		}
	}
}

func (w *idleWatch) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
		w.timer = nil
	}
}
