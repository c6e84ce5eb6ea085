package tools

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// reply is what became of a call, before it is put in MCP's terms.
type reply struct {
	// One of fields, text, images, failure and question is the answer. Images may have a text with them.
	fields   []any
	text     *string
	images   [][]byte
	failure  *browser.Error
	question *mcp.CallToolResult

	// result is set for an action.
	result           *browser.Result
	snapshot, notice string
}

func (r reply) outcome() browser.Outcome {
	if r.failure != nil {
		return r.failure.Outcome
	}
	return browser.Completed
}

// value returns the answer as one JSON value: an object, or a string for a text.
func (r reply) value() json.RawMessage {
	switch {
	case r.failure != nil:
		return merge(object{"ok": false}, r.failure, r.failure.Details)
	case r.images != nil:
		return encode(object{"images": len(r.images)})
	case r.text != nil:
		return encode(*r.text)
	case r.snapshot != "":
		return merge(r.fields, object{"snapshot": r.snapshot})
	}
	return merge(r.fields)
}

// render puts the whole answer in each channel, since clients show the model only one of them.
func (r reply) render(mask *masker) *mcp.CallToolResult {
	result := &mcp.CallToolResult{IsError: r.failure != nil}
	addText := func(text string) {
		result.Content = append(result.Content, mcp.NewTextContent(strings.ToValidUTF8(text, "\uFFFD")))
	}
	if r.text != nil || r.images != nil {
		for _, image := range r.images {
			result.Content = append(result.Content, mcp.NewImageContent(base64.StdEncoding.EncodeToString(image), http.DetectContentType(image)))
		}
		if r.text != nil {
			addText(mask.text(*r.text))
		}
		if r.notice != "" {
			addText(mask.text("Notice: " + r.notice))
		}
		return result
	}
	var notice any
	if r.notice != "" {
		notice = object{"notice": r.notice}
	}
	result.StructuredContent = mask.json(merge(r.value(), notice))
	snapshot := r.snapshot
	r.snapshot = ""
	addText(string(mask.json(merge(r.value(), notice))))
	if snapshot != "" {
		addText(mask.text(snapshot))
	}
	return result
}

// encode writes compact JSON with <, > and & left readable.
func encode(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return encode(object{"unencodable": err.Error()})
	}
	return bytes.TrimSpace(out.Bytes())
}

// merge joins the fields of objects, and of lists of objects, in order. A nil part adds nothing.
func merge(parts ...any) json.RawMessage {
	var members [][]byte
	for _, part := range parts {
		var encoded []byte
		if nested, ok := part.([]any); ok {
			encoded = merge(nested...)
		} else {
			encoded = encode(part)
		}
		if len(encoded) > 2 && encoded[0] == '{' {
			members = append(members, encoded[1:len(encoded)-1])
		}
	}
	return append(append([]byte{'{'}, bytes.Join(members, []byte{','})...), '}')
}

type object = map[string]any

func failed(err error) reply {
	if q, ok := errors.AsType[question](err); ok {
		return reply{question: q.result}
	}
	return reply{failure: browser.AsError(err, browser.NotStarted)}
}

// completed is the reply of a call that changed something, but is no action of the page's.
func completed(fields object) reply {
	return reply{fields: []any{object{"ok": true, "outcome": browser.Completed}, fields}}
}
