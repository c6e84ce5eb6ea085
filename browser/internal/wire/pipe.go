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
}

// NewPipe takes over both files.
func NewPipe(in, out *os.File) *Pipe {
	return &Pipe{in: in, reader: bufio.NewReaderSize(in, 64<<10), out: out}
}

// Send writes one message. A browser that has stopped reading ends the connection.
func (p *Pipe) Send(message []byte) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	_ = p.out.SetWriteDeadline(time.Now().Add(writeTimeout))
	_, err := p.out.Write(append(message, 0))
	if errors.Is(err, os.ErrDeadlineExceeded) {
		_ = p.Close()
	}
	return err
}

// Read returns the next message. One over the size limit is skipped, so a page can't exhaust our memory.
func (p *Pipe) Read() ([]byte, error) {
	var message []byte
	for size := 0; ; {
		chunk, err := p.reader.ReadSlice(0)
		if size += len(chunk); size <= maxMessage {
			message = append(message, chunk...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil:
			return nil, err
		case size <= maxMessage:
			return message[:len(message)-1], nil
		default:
			message, size = nil, 0
		}
	}
}

// Close ends both directions; the browser takes that as a request to exit.
func (p *Pipe) Close() error { return errors.Join(p.out.Close(), p.in.Close()) }
