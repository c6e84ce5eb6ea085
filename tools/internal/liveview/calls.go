package liveview

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/journal"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
)

const (
	maxCalls = 200
	// maxShownText bounds a text on the page. Of a longer one, maxMaskedText is masked, so that no cut splits a secret.
	maxShownText  = 300
	maxMaskedText = 4000
)

// The states of a call that has no outcome yet.
const (
	Running = "running"
	Held    = "held"
	Asking  = "asking"
)

// shownCall is a row of the page's list of calls.
type shownCall struct {
	ID      int    `json:"id"`
	Session string `json:"session"`
	Tool    string `json:"tool"`
	Via     string `json:"via,omitempty"`
	Detail  string `json:"detail"`
	Started int64  `json:"started"`
	// HasTarget keeps the mark on the picture for as long as the call is under way.
	HasTarget bool `json:"hasTarget"`
	// State is one of those above, or the outcome.
	State      string `json:"state"`
	Code       string `json:"code,omitempty"`
	Message    string `json:"message,omitempty"`
	DurationMs int64  `json:"durationMs"`

	// entry is nil once the call has ended.
	entry    *journal.Entry
	revision int
}

// callList holds the latest calls. Each change has a revision, so that a viewer is sent only what is new to it.
type callList struct {
	calls            []*shownCall
	lastID, revision int
}

// ShowCall lists a call that is under way, or changes its state. A nil *View shows nothing.
func (v *View) ShowCall(s *session.Session, entry *journal.Entry, state string) {
	if v != nil {
		v.changeCall(s, entry, func(call *shownCall) { call.State = state })
	}
}

// PassCallOn ends a call that the client will make again with the user's answer. A nil *View shows nothing.
func (v *View) PassCallOn(s *session.Session, entry *journal.Entry) {
	if v != nil {
		asked := &browser.Error{Outcome: browser.NotStarted, Message: "The client asks its user first."}
		v.EndCall(s, entry, journal.Answer{Failure: asked})
	}
}

// EndCall shows what became of a call.
func (v *View) EndCall(s *session.Session, entry *journal.Entry, answer journal.Answer) {
	ended := shownCall{State: string(browser.Completed)}
	if answer.Action != nil && answer.Action.Outcome != "" {
		ended.State = string(answer.Action.Outcome)
	}
	if failure := answer.Failure; failure != nil {
		ended = shownCall{State: string(failure.Outcome), Code: failure.Code, Message: shown(s, failure.Message)}
	}
	v.changeCall(s, entry, func(call *shownCall) {
		call.State = ended.State
		call.Code = ended.Code
		call.Message = ended.Message
		call.DurationMs = time.Since(entry.Started).Milliseconds()
		call.entry = nil
	})
}

func (v *View) changeCall(s *session.Session, entry *journal.Entry, change func(*shownCall)) {
	// The words are found before the lock is taken, and once: after the call its refs may stand for nothing.
	var added *shownCall
	if !v.hasCall(entry) {
		added = &shownCall{
			Session:   s.Config.Name,
			Tool:      shown(s, entry.Tool),
			Via:       entry.Via,
			Detail:    shown(s, describe(s, entry)),
			Started:   entry.Started.UnixMilli(),
			HasTarget: entry.Arguments["target"] != nil,
			entry:     entry,
		}
	}
	v.update(func() {
		list := &v.calls
		if added != nil {
			list.lastID++
			added.ID = list.lastID
			list.calls = append(list.calls[max(len(list.calls)+1-maxCalls, 0):], added)
		}
		if call := list.find(entry); call != nil {
			change(call)
			list.revision++
			call.revision = list.revision
		}
	})
}

func (v *View) hasCall(entry *journal.Entry) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.calls.find(entry) != nil
}

func (l *callList) find(entry *journal.Entry) *shownCall {
	for _, call := range l.calls {
		if call.entry == entry {
			return call
		}
	}
	return nil
}

// callsSince returns copies of the calls that have changed after a revision, and the latest revision.
func (v *View) callsSince(revision int) (changed []shownCall, latest int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, call := range v.calls.calls {
		if call.revision > revision {
			changed = append(changed, *call)
		}
	}
	return changed, v.calls.revision
}

// describe puts a call's arguments in words, beginning with what it acts on. It leaves out default values.
func describe(s *session.Session, entry *journal.Entry) string {
	arguments := entry.Arguments
	var parts []string
	if target, ok := arguments["target"].(string); ok {
		parts = append(parts, targetInWords(s, arguments, target))
	}
	if address, ok := arguments["url"].(string); ok {
		parts = append(parts, address)
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if name != "target" && name != "url" && name != "session" && !isDefault(entry, name) {
			parts = append(parts, name+": "+string(jsontext.Encode(arguments[name])))
		}
	}
	return strings.Join(parts, " · ")
}

func isDefault(entry *journal.Entry, name string) bool {
	if entry.Schema == nil || entry.Schema.Properties[name] == nil {
		return false
	}
	return bytes.Equal(jsontext.Encode(entry.Schema.Properties[name].Default), jsontext.Encode(entry.Arguments[name]))
}

func targetInWords(s *session.Session, arguments map[string]any, target string) string {
	id, _ := arguments["pageId"].(string)
	page, err := s.Browser.Find(id)
	if err != nil {
		return target
	}
	return strings.TrimSpace(target + " " + page.RefInWords(target))
}

// shown masks and bounds a text for the page.
func shown(s *session.Session, text string) string {
	return browser.Clip(s.Mask.Text(browser.Clip(text, maxMaskedText)), maxShownText)
}
