package natstest

import (
	"net"
	"sync"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

// Link is one machine's way to a Server, which a test can cut.
type Link struct {
	// URL reaches the server through the link.
	URL string

	mu sync.Mutex
	// open is closed while bytes may pass.
	open chan struct{}
}

// NewLink starts a link that ends with the test.
func NewLink(t testing.TB, s *Server) *Link {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	expect.NoError(t, err)
	l := &Link{URL: "nats://" + listener.Addr().String(), open: make(chan struct{})}
	close(l.open)
	target := s.Address
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := net.Dial("tcp", target)
			if err != nil {
				near.Close()
				continue
			}
			go l.carry(near, far)
			go l.carry(far, near)
		}
	}()
	t.Cleanup(func() {
		listener.Close()
		l.Heal()
	})
	return l
}

func (l *Link) carry(from, to net.Conn) {
	defer to.Close()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		l.mu.Lock()
		open := l.open
		l.mu.Unlock()
		<-open
		if _, writeErr := to.Write(buffer[:n]); err != nil || writeErr != nil {
			return
		}
	}
}

// Cut holds all bytes back and closes nothing, as a partition does. The link must not be cut already.
func (l *Link) Cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open = make(chan struct{})
}

// Heal delivers what was held back.
func (l *Link) Heal() {
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case <-l.open:
	default:
		close(l.open)
	}
}
