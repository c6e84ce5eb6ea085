package wire

import (
	"bufio"
	"errors"
	"os"
	"sync"
	"time"
)

const (
	maxMessage   = 128 << 20
	writeTimeout = 10 * time.Second
)

// Pipe frames messages with NUL bytes, as --remote-debugging-pipe does.
type Pipe struct {
	in      *os.File
	reader  *bufio.Reader
	out     *os.File
	writing sync.Mutex
	// limit is the size of the longest message, and patience the time that a write may take.
	limit    int
	patience time.Duration
}

// NewPipe takes over both files.
func NewPipe(in, out *os.File) *Pipe {
	return &Pipe{in: in, reader: bufio.NewReaderSize(in, 64<<10), out: out, limit: maxMessage, patience: writeTimeout}
}

// Send writes one message. A browser that has stopped reading ends the connection.
func (p *Pipe) Send(message []byte) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	if err := p.out.SetWriteDeadline(time.Now().Add(p.patience)); err != nil {
		// Windows has no deadlines on a pipe, but closing one ends its write.
		defer time.AfterFunc(p.patience, func() { _ = p.Close() }).Stop()
	}
	_, err := p.out.Write(append(message, 0))
	if errors.Is(err, os.ErrDeadlineExceeded) {
		_ = p.Close()
	}
	return err
}

// Read returns the next message. One over the size limit is skipped, so a page can't exhaust our memory.
func (p *Pipe) Read() ([]byte, error) {
	for {
		message, fits, err := p.next()
		if err != nil || fits {
			return message, err
		}
	}
}

// next reads up to the next NUL. It keeps the message only if that fits the limit.
func (p *Pipe) next() (message []byte, fits bool, err error) {
	size := 0
	for {
		chunk, err := p.reader.ReadSlice(0)
		size += len(chunk)
		if size <= p.limit {
			message = append(message, chunk...)
		}
		if errors.Is(err, bufio.ErrBufferFull) && isLongPausedRequest(message) {
			return p.finishPausedRequest(message)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil || size > p.limit {
			return nil, false, err
		}
		return message[:len(message)-1], true, nil
	}
}

// finishPausedRequest reads the rest of a paused request's event, and returns that without the request's body.
func (p *Pipe) finishPausedRequest(head []byte) (message []byte, fits bool, err error) {
	var tail tailBuffer
	for {
		chunk, err := p.reader.ReadSlice(0)
		_, _ = tail.Write(chunk)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil {
			return nil, false, err
		}
		message = withoutBody(head, tail[:len(tail)-1])
		return message, message != nil, nil
	}
}

// Close ends both directions; the browser takes that as a request to exit.
func (p *Pipe) Close() error { return errors.Join(p.out.Close(), p.in.Close()) }
