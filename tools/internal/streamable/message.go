package streamable

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
)

// maxBody is the size of the largest request.
const maxBody = 4 << 20

// message is the part of a client's message that decides how it is served.
type message struct {
	ID     mcp.RequestId
	Method mcp.MCPMethod
	Params struct {
		Name      string
		RequestID mcp.RequestId
		Meta      *mcp.Meta `json:"_meta"`
	}
}

// readMessage leaves the body to be read again. If it can't return a message, it answers the request.
func readMessage(w http.ResponseWriter, r *http.Request) (m message, ok bool) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		refuse(w, http.StatusRequestEntityTooLarge,
			fmt.Sprintf("a request may have %d MiB. Send less in one call", maxBody>>20))
		return m, false
	}
	if err != nil {
		refuse(w, http.StatusRequestTimeout, "the request's body did not arrive whole. Send it again")
		return m, false
	}
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) {
		refuse(w, http.StatusBadRequest, "JSON-RPC batches are not served. Send each message in a request of its own")
		return m, false
	}
	m, err = parse(body)
	if err != nil {
		refuse(w, http.StatusBadRequest, "a request's id must be a string or a whole number")
		return m, false
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return m, true
}

// parse fails only on a bad id, and leaves the other faults of a message for mcp-go to answer. It reads each part
// alone, so that a malformed one can't hide the method.
func parse(body []byte) (m message, err error) {
	var parts struct {
		Method     mcp.MCPMethod
		ID, Params json.RawMessage
	}
	_ = json.Unmarshal(body, &parts)
	m.Method = parts.Method
	_ = json.Unmarshal(parts.Params, &m.Params)
	if parts.ID != nil {
		err = json.Unmarshal(parts.ID, &m.ID)
	}
	return m, err
}
