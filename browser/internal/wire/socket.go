package wire

import (
	"context"
	"io"

	"github.com/coder/websocket"
)

// Socket carries messages over a WebSocket, as --remote-debugging-port does.
type Socket struct {
	conn *websocket.Conn
	// limit is the size of the longest message.
	limit int64
}

// NewSocket takes over the connection.
func NewSocket(conn *websocket.Conn) *Socket {
	// The library's own limit would end the connection, where ours skips one message.
	conn.SetReadLimit(-1)
	return &Socket{conn: conn, limit: maxMessage}
}

// Send writes one message. A browser that has stopped reading ends the connection.
func (s *Socket) Send(message []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	return s.conn.Write(ctx, websocket.MessageText, message)
}

// Read returns the next message. One over the size limit is skipped, so a page can't exhaust our memory.
func (s *Socket) Read() ([]byte, error) {
	for {
		_, reader, err := s.conn.Reader(context.Background())
		if err != nil {
			return nil, err
		}
		message, err := io.ReadAll(io.LimitReader(reader, s.limit+1))
		if err != nil || int64(len(message)) <= s.limit {
			return message, err
		}
		var rest tailBuffer
		if _, err := io.Copy(&rest, reader); err != nil {
			return nil, err
		}
		if !isLongPausedRequest(message) {
			continue
		}
		if short := withoutBody(message, rest); short != nil {
			return short, nil
		}
	}
}

// Close ends the connection. The browser goes on, and drops whatever was set through it.
func (s *Socket) Close() error { return s.conn.CloseNow() }
