package liveview

import (
	"context"
	"slices"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
)

// titleLife is how long a tab's title is taken to stay, while its address does. No event tells of a new one.
const titleLife = time.Second

// shownState is all that the page shows besides the calls and the picture.
type shownState struct {
	Type     string         `json:"type"`
	Sessions []shownSession `json:"sessions"`
	Cards    []shownCard    `json:"cards"`
	// The rest is about the session that the viewer looks at.
	Session string       `json:"session"`
	Tabs    []shownTab   `json:"tabs"`
	Page    string       `json:"page"`
	Dialog  *shownDialog `json:"dialog"`
	// NoSubmit says that the session's mode stops forms, also a person's.
	NoSubmit bool `json:"noSubmit"`
	// Recording says that a take-over's steps go into the session's recording.
	Recording bool `json:"recording"`
}

type shownSession struct {
	Name   string `json:"name"`
	Paused bool   `json:"paused"`
	// Control is agent, waiting (for the agent's action to end), you or other.
	Control string `json:"control"`
}

type shownTab struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	Current bool   `json:"current"`
}

type shownDialog struct {
	Page    string `json:"page"`
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Default string `json:"default"`
}

type shownCard struct {
	ID         string   `json:"id"`
	Session    string   `json:"session"`
	Message    string   `json:"message"`
	IsApproval bool     `json:"isApproval"`
	Choices    []string `json:"choices"`
}

// knownTitle is a tab's title, as it was at an address and a time.
type knownTitle struct {
	title, url string
	read       time.Time
}

// state returns what the viewer is to see, and the page that it looks at, which may be nil.
func (w *viewer) state(ctx context.Context, gaze gaze) (shownState, *browser.Page) {
	v := w.view
	s := v.sessionOrFirst(gaze.Session)
	state := shownState{
		Type:     "state",
		Cards:    v.shownCards(),
		Session:  s.Config.Name,
		Tabs:     w.tabs(ctx, s),
		NoSubmit: s.Config.Browser.NoSubmit,
	}
	state.Recording = s.Journal.IsRecording()
	for _, each := range v.sessions() {
		state.Sessions = append(state.Sessions,
			shownSession{Name: each.Config.Name, Paused: each.Hold().Paused, Control: v.controlInWords(w, each)})
	}
	page, err := s.Browser.Find(gaze.Page)
	if err != nil || v.controlOf(w, s) != nil {
		page, _ = s.Browser.Find("")
	}
	if page == nil {
		return state, nil
	}
	state.Page = page.ID()
	owner, _ := page.DialogPage()
	if dialog := owner.OpenDialog(); dialog != nil {
		state.Dialog = &shownDialog{
			Page:    dialog.PageID,
			Kind:    dialog.Type,
			Message: s.Mask.Text(dialog.Message),
			Default: s.Mask.Text(dialog.DefaultPrompt),
		}
	}
	return state, page
}

func (w *viewer) tabs(ctx context.Context, s *session.Session) []shownTab {
	current, _ := s.Browser.Find("")
	tabs := []shownTab{}
	// The map is made anew so that closed pages drop out of it.
	titles := map[*browser.Page]knownTitle{}
	for _, page := range s.Browser.OpenPages() {
		known := w.titles[page]
		if known.url != page.URL() || time.Since(known.read) > titleLife {
			info := page.Info(ctx)
			known = knownTitle{title: info.Title, url: info.URL, read: time.Now()}
		}
		titles[page] = known
		tabs = append(tabs, shownTab{
			ID: page.ID(), Title: shown(s, known.title), URL: s.Mask.Text(known.url), Current: page == current,
		})
	}
	w.titles = titles
	return tabs
}

func (v *View) shownCards() []shownCard {
	v.mu.Lock()
	v.dropExpiredLocked()
	open := slices.DeleteFunc(slices.Clone(v.cards), func(c *Card) bool { return c.isAnswered })
	v.mu.Unlock()
	cards := []shownCard{}
	for _, c := range open {
		masker := c.session.Mask
		card := shownCard{
			ID:         c.id,
			Session:    c.session.Config.Name,
			Message:    masker.Text(c.question.Message),
			IsApproval: c.question.IsApproval,
		}
		for _, choice := range c.question.Choices {
			card.Choices = append(card.Choices, masker.Text(choice))
		}
		cards = append(cards, card)
	}
	return cards
}

// session returns the session of that name, or nil.
func (v *View) session(name string) *session.Session {
	for _, s := range v.sessions() {
		if s.Config.Name == name {
			return s
		}
	}
	return nil
}

func (v *View) sessionOrFirst(name string) *session.Session {
	if s := v.session(name); s != nil {
		return s
	}
	return v.sessions()[0]
}
