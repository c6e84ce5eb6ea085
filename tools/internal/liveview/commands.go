package liveview

import (
	"context"
	"encoding/json"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// command is a message from the page. Its Type says which other fields count.
type command struct {
	Type          string
	Session, Page string
	Visible       bool
	// All pauses or resumes every session.
	All    bool
	Card   string
	Accept bool
	Text   string
	// Index is a card's choice, a select's option, or a step through the history.
	Index int
	Mouse browser.MouseInput
	Key   browser.KeyInput

	from *viewer
}

// receive carries out the page's commands in order. Their content is never logged, as it may be a password.
func (w *viewer) receive(ctx context.Context) error {
	for {
		_, message, err := w.conn.Read(ctx)
		if err != nil {
			return err
		}
		c := command{from: w}
		if err := json.Unmarshal(message, &c); err != nil {
			return err
		}
		w.obey(ctx, c)
	}
}

func (w *viewer) obey(ctx context.Context, c command) {
	v := w.view
	switch c.Type {
	case "look":
		v.update(func() { w.gaze = gaze{Session: c.Session, Page: c.Page, Visible: c.Visible} })
	case "drawn":
		v.update(func() { w.isDrawing = false })
	case "answer":
		v.answerCard(w, c.Card, Answer{Accepted: c.Accept, Text: c.Text}, c.Index)
	case "pause", "resume":
		for _, s := range v.sessions() {
			if c.All || s.Config.Name == c.Session {
				s.SetPaused(c.Type == "pause")
			}
		}
		v.update(func() {})
	default:
		w.obeyInSession(ctx, c)
	}
}

func (w *viewer) obeyInSession(ctx context.Context, c command) {
	v := w.view
	s := v.session(c.Session)
	switch {
	case s == nil:
	case c.Type == "takeOver":
		v.takeOver(w, s, c.Page)
	case c.Type == "handBack":
		v.handBack(s)
	default:
		if t := v.controlOf(w, s); t != nil {
			t.enqueue(ctx, c)
		}
	}
}
