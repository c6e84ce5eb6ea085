package tools

import (
	"context"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/journal"
)

// RecordingSummary is what the person who has made a recording needs to know of it.
type RecordingSummary = journal.Summary

// RecordPerson opens a page, at an address if one is given, and writes what a person does in the browser to
// Config.RecordFile. It calls ready once they can begin, and returns when they have closed the window or ctx ends.
func (s *Server) RecordPerson(ctx context.Context, address string, ready func()) (RecordingSummary, error) {
	b, records := s.session.Browser, s.session.Journal
	if !records.IsRecording() {
		return RecordingSummary{}, browser.Errorf(browser.CodeInvalidArgument, "name a file to record to")
	}
	if address != "" {
		if _, err := b.CheckURL(address); err != nil {
			return RecordingSummary{}, err
		}
	}
	done := s.session.Busy()
	defer done()
	page, err := b.Page(ctx, "", true)
	if err != nil {
		return RecordingSummary{}, err
	}
	lesson := records.BeginLesson(ctx, nil)
	if lesson == nil {
		return RecordingSummary{}, browser.Errorf(browser.CodeBusy,
			"a person is being recorded already, as in a take-over. End that, and record again")
	}
	if address != "" {
		err = lesson.Load(ctx, page, address)
	}
	if err == nil {
		ready()
		b.AwaitLastPage(ctx)
	}
	lesson.End()
	return records.Summary(), err
}
