package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/reader"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/visit"
)

const (
	parallelPages = 4
	maxShownURL   = 500
)

type pagesArguments struct {
	URLs []string `json:"urls" range:"1,50"`
	formatArguments
	MaxChars int `json:"maxChars" default:"20000" range:"200,1000000" about:"For each page"`
}

type pageResult struct {
	URL       string `json:"url"`
	OK        bool   `json:"ok"`
	FinalURL  string `json:"finalUrl,omitempty"`
	Status    int    `json:"status,omitempty"`
	Title     string `json:"title,omitempty"`
	Content   string `json:"content,omitempty"`
	Cursor    string `json:"cursor,omitempty"`
	Stopped   string `json:"stopped,omitempty"`
	Challenge string `json:"challenge,omitempty"`
	Code      string `json:"code,omitempty"`
	Error     string `json:"error,omitempty"`

	Consent json.RawMessage `json:"consent,omitempty"`
}

func readPages(c *toolkit.Call, in pagesArguments) (any, error) {
	format := reader.Format(in.Format)
	visitor := visit.New(c.Session, visit.Options{
		Format: format, MainOnly: in.MainOnly, Via: c.Name, BeforePage: yielder(c),
	})
	defer visitor.Close()

	results := make([]pageResult, len(in.URLs))
	var finished atomic.Int32
	var workers errgroup.Group
	workers.SetLimit(parallelPages)
	for i, address := range in.URLs {
		workers.Go(func() error {
			return browser.Catch(func() error {
				results[i] = readAddress(c.Ctx, visitor, address)
				done := finished.Add(1)
				browser.ReportProgress(c.Ctx, float64(done), float64(len(in.URLs)), "Read "+results[i].URL)
				return nil
			})
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, browser.AsError(err, browser.Unknown)
	}
	if err := c.Ctx.Err(); err != nil {
		return nil, browser.AsError(err, browser.Partial)
	}

	shareRoom(c, results, format, in.MaxChars)
	fit := toolkit.Fitting(results, c.Policy.MaxTextChars-toolkit.Envelope)
	if len(fit) < len(results) {
		return object{"results": fit, "truncated": true, "note": "Send the remaining URLs in another call."}, nil
	}
	return object{"results": results}, nil
}

func readAddress(ctx context.Context, visitor *visit.Visitor, address string) pageResult {
	page, err := visitor.Visit(ctx, address)
	result := pageResult{
		URL:       browser.Clip(address, maxShownURL),
		FinalURL:  browser.Clip(page.FinalURL, maxShownURL),
		Status:    page.Status,
		Title:     page.Title,
		Challenge: page.Challenge,
		Consent:   page.Consent,
	}
	switch {
	case err != nil:
		failure := browser.AsError(err, "")
		result.Code = failure.Code
		result.Error = failure.Message
	case page.Challenge != "":
		result.Code = browser.CodeChallenge
		result.Error = "a challenge stands in place of the page. Open it with navigate"
	case page.Status >= http.StatusBadRequest:
		result.Code = browser.CodeHTTPError
		result.Error = fmt.Sprintf("the site answered HTTP %d", page.Status)
	default:
		result.OK = true
		result.Stopped = page.Stopped
		result.Content, _ = page.Content.(string)
	}
	return result
}

// shareRoom cuts the contents so that all results fit in one reply, and leaves a cursor where it cut.
func shareRoom(c *toolkit.Call, results []pageResult, format reader.Format, maxChars int) {
	room := c.Policy.MaxTextChars - toolkit.Envelope
	for _, result := range results {
		result.Content = ""
		room -= len(jsontext.Encode(result)) + len(`,"content":"","cursor":"`+longestCursor+`"`)
	}
	for i := range results {
		result := &results[i]
		whole := result.Content
		share := room / (len(results) - i)
		part, next := cutToFit(whole, format, maxChars, share)
		result.Content = part
		room -= jsonLength(part)
		nothingFits := part == "" && whole != ""
		if next > 0 || nothingFits {
			token := c.Session.Texts.Put(&session.Text{Whole: whole, Format: format}, len(whole))
			result.Cursor = newCursor(token, next)
		}
	}
}

// cutToFit returns a start of the text whose JSON is within room, and the offset of the rest or 0.
func cutToFit(whole string, format reader.Format, maxChars, room int) (part string, next int) {
	if whole == "" {
		return "", 0
	}
	// Escapes make the JSON longer than the text, so the cut is tried ever shorter.
	for limit := min(maxChars, room); limit > 0; limit = limit * 3 / 4 {
		part, next, err := reader.Split(whole, format, 0, limit)
		if err == nil && jsonLength(part) <= room {
			return part, next
		}
	}
	return "", 0
}

func jsonLength(text string) int {
	return browser.Length(string(jsontext.Encode(text)))
}
