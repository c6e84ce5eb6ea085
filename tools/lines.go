package tools

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
)

const (
	maxLine = 4 << 20
	// oversized stands for the tool of a request that was too long to read.
	oversized = "(oversized request)"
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
