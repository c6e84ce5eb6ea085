package wire

import (
	"bytes"
	"slices"
)

// A paused request comes with its whole body, twice over. Nothing reads that, and if the event were skipped for its
// size, the upload would stay paused for ever. So only the two ends of a long one are kept.
const (
	pausedStart = `{"method":"Fetch.requestPaused"`
	// pausedHead has room for the longest address and the headers, and pausedTail for the fields after the body.
	pausedHead = 4 << 20
	pausedTail = 1 << 20
)

func isLongPausedRequest(start []byte) bool {
	return len(start) >= pausedHead && bytes.HasPrefix(start, []byte(pausedStart))
}

// tailBuffer keeps at least the last pausedTail bytes that were written to it.
type tailBuffer []byte

func (t *tailBuffer) Write(chunk []byte) (int, error) {
	if len(*t) > 2*pausedTail {
		*t = slices.Delete(*t, 0, len(*t)-pausedTail)
	}
	*t = append(*t, chunk...)
	return len(chunk), nil
}

// withoutBody joins the ends of a paused request's event. It returns nil if they lack the fields around the body.
func withoutBody(head, tail []byte) []byte {
	// Inside a string the quotes would be escaped, and the headers end with a brace, so these match only the fields.
	bodyStart := bytes.Index(head, []byte(`},"postData":`))
	if bodyStart < 0 {
		bodyStart = bytes.Index(head, []byte(`},"hasPostData":`))
	}
	// A message that is only a little longer than the head has its last fields in both.
	whole := slices.Concat(head, tail)
	bodyEnd := bytes.LastIndex(whole, []byte(`,"initialPriority":`))
	if bodyStart < 0 || bodyEnd < bodyStart {
		return nil
	}
	return slices.Concat(head[:bodyStart+len("}")], whole[bodyEnd:])
}
