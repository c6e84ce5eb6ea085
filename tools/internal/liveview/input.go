package liveview

import (
	"context"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
)

// apply carries out one command of the person who has taken over. All that they do to a page passes here.
func (t *takeOver) apply(ctx context.Context, c command) {
	if c.Type == "letGo" {
		t.control.LetGo()
		return
	}
	if c.Type == "navigate" {
		t.ending.Acted = true
		t.inBackground(ctx, c.from, func() error { return t.navigate(ctx, c) })
		return
	}
	page, err := t.session.Browser.Find(c.Page)
	if err != nil {
		// The page has closed, which the viewer is about to see.
		return
	}
	if c.isAct() {
		t.ending.Acted = true
	}
	t.remember(c)
	var mayPick bool
	switch c.Type {
	case "mouse":
		mayPick = t.control.Mouse(ctx, page, c.Mouse)
	case "key":
		mayPick = t.control.Key(ctx, page, c.Key)
	case "text":
		err = t.control.Insert(ctx, page, c.Text)
	case "paste":
		err = t.paste(ctx, page, c.Text)
	case "history":
		err = t.control.Traverse(ctx, page, c.Index)
	case "dialog":
		err = t.control.AnswerDialog(ctx, page, c.Accept, c.Text)
		c.from.wake()
	case "selectTab":
		page.Select()
	case "pick":
		if picker := t.picker.Swap(nil); picker != nil {
			err = t.control.Pick(ctx, picker, c.Index)
		}
	}
	t.complain(ctx, c.from, err)
	if mayPick && t.slowCount.Load() < maxSlowCommands/2 {
		t.inBackground(ctx, c.from, func() error {
			t.offerPicker(ctx, c.from, page)
			return nil
		})
	}
}

// paste sends no paste event during a recording, which would get no step for a text that the page puts in itself.
func (t *takeOver) paste(ctx context.Context, page *browser.Page, text string) error {
	if t.session.Journal.IsRecording() {
		return t.control.Insert(ctx, page, text)
	}
	return t.control.Paste(ctx, page, text)
}

// isAct is false for what a person does without meaning to: moving the pointer and lifting a finger.
func (c command) isAct() bool {
	return (c.Type != "mouse" || c.Mouse.Kind != "move") && (c.Type != "key" || c.Key.Down)
}

// remember notes typed text, so that it can be kept out of the logs.
func (t *takeOver) remember(c command) {
	typed := &t.session.Typed
	modifiers := []string{"Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock"}
	switch {
	case c.Type == "paste" || c.Type == "text":
		typed.Add(c.Text)
	case c.Type == "dialog":
		typed.EndRun()
		typed.Add(c.Text)
		typed.EndRun()
	case c.Type == "mouse" && c.Mouse.Kind == "down":
		typed.EndRun()
	case c.Type != "key" || !c.Key.Down || slices.Contains(modifiers, c.Key.Key):
	case c.Key.Key == "Backspace":
		typed.Erase()
	case c.Key.Key == "Enter" || c.Key.Text() == "":
		// The key has moved the caret or selected something, so what follows may stand alone.
		typed.EndRun()
	default:
		typed.Add(c.Key.Text())
	}
}

// offerPicker has the viewer draw the list of a select, if the latest input has opened one.
func (t *takeOver) offerPicker(ctx context.Context, to *viewer, page *browser.Page) {
	picker := t.control.TakePicker(ctx, page)
	if picker == nil {
		return
	}
	for i, option := range picker.Options {
		picker.Options[i].Label = t.session.Mask.Text(option.Label)
		picker.Options[i].Group = t.session.Mask.Text(option.Group)
	}
	t.picker.Store(picker)
	to.tell(jsontext.Object{"type": "picker", "kind": picker.Kind, "options": picker.Options})
}

// tellOfChooser says why nothing appears when the person's input has opened a file chooser.
func (t *takeOver) tellOfChooser() {
	page, err := t.session.Browser.Find("")
	if err != nil || !page.CancelChooser() {
		return
	}
	const message = "The page asks for a file, which can't be chosen here. " +
		"Hand back, and have the agent attach one from an --upload-dir."
	for _, w := range t.viewers() {
		w.tell(jsontext.Object{"type": "error", "message": message})
	}
}

func (t *takeOver) navigate(ctx context.Context, c command) error {
	page, err := t.session.Browser.Page(ctx, c.Page, true)
	if err != nil {
		return err
	}
	return t.control.Navigate(ctx, page, withScheme(c.Text))
}

// withScheme completes an address as people type it. A machine's own sites seldom have TLS.
func withScheme(typed string) string {
	typed = strings.TrimSpace(typed)
	parsed, err := url.Parse("//" + typed)
	start, _, _ := strings.Cut(typed, "/")
	if err != nil || strings.HasSuffix(start, ":") {
		return typed
	}
	host := strings.ToLower(parsed.Hostname())
	if _, err := netip.ParseAddr(host); err == nil || host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return "http://" + typed
	}
	return "https://" + typed
}
