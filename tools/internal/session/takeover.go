package session

import (
	"context"
	"fmt"
	"log/slog"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/journal"
)

// TakeOver is a person's use of a session's browser, during which the agent's actions wait. A session can have one at
// a time.
type TakeOver struct {
	*browser.Control
	session *Session
	// lesson is nil unless the session keeps a recording.
	lesson *journal.Lesson
}

// TakeOver holds the session's actions, and returns once the one under way is over. It opens a page if there is none.
// The caller must call HandBack.
func (s *Session) TakeOver(ctx context.Context, pageID string) (*TakeOver, error) {
	s.changeHold(func(h *Hold) { h.TakenOver = true })
	// With no page open, a replay has none to turn away from.
	current, _ := s.Browser.Find("")
	control, err := s.takeControl(ctx, pageID)
	if err != nil {
		s.changeHold(func(h *Hold) { h.TakenOver = false })
		return nil, err
	}
	return &TakeOver{Control: control, session: s, lesson: s.Journal.BeginLesson(ctx, current)}, nil
}

func (s *Session) takeControl(ctx context.Context, pageID string) (*browser.Control, error) {
	page, err := s.Browser.Find(pageID)
	if err != nil {
		page, err = s.Browser.Page(ctx, "", true)
	}
	if err != nil {
		return nil, err
	}
	return page.TakeOver(ctx)
}

// Ending is how a take-over has ended.
type Ending struct {
	// Acted says that the person has clicked, typed, scrolled or navigated.
	Acted bool
	// Lost says that they did not hand the browser back, but lost their connection.
	Lost bool
}

// HandBack retires the refs, has the next result say where the person left the page, and lets the actions go on.
func (t *TakeOver) HandBack(ending Ending) {
	s := t.session
	defer s.changeHold(func(h *Hold) {
		h.TakenOver = false
		if ending.Acted {
			h.Interventions++
		}
	})
	s.Typed.EndRun()
	t.LetGo()
	t.endLesson()
	t.Control.HandBack()
	s.Notify(ending.sentence() + " " + s.whereabouts() + " Earlier refs are stale, so take a new snapshot.")
}

// endLesson completes the recording of the take-over, if there is one, and tells which secrets a replay needs.
func (t *TakeOver) endLesson() {
	if t.lesson == nil {
		return
	}
	t.lesson.End()
	for _, secret := range t.session.Journal.Summary().Secrets {
		need := fmt.Sprintf("The recording has {{secret:%s}} for what the person typed. To replay it, "+
			"put %[1]s=... and %[1]s_HOSTS=%s in a --secrets file.", secret.Name, strings.Join(secret.Hosts, ","))
		slog.Warn(need)
		t.session.Notify(need)
	}
}

func (e Ending) sentence() string {
	switch {
	case e.Acted && e.Lost:
		return "A person took over the browser and acted in it. " +
			"Their connection was lost, so they may not have finished."
	case e.Acted:
		return "A person took over the browser, acted in it and handed it back."
	}
	return "A person took over the browser, and left it without a click or a key."
}

// whereabouts says which page is current, without what a form has put in its query or fragment.
func (s *Session) whereabouts() string {
	page, err := s.Browser.Find("")
	if err != nil {
		return "No page is open."
	}
	info := page.Info(context.Background())
	address := info.URL
	if at := strings.IndexAny(address, "?#"); at >= 0 {
		address = address[:at] + s.Typed.Conceal(address[at:])
	}
	title := s.Mask.Text(s.Typed.Conceal(info.Title))
	return fmt.Sprintf("The current page, %s, is now at %.500s with the title %.100q.",
		info.PageID, s.Mask.Text(address), title)
}
