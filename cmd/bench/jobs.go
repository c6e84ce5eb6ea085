package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"strings"
	"time"
)

const (
	longPage = "/docs/library/stdtypes.html"
	// Names of controls near the top and the bottom of the long page.
	longPageFirst, longPageLast = "modules", "Found a bug"
	// thinking is the time that a model takes between two calls, and firstThought that before its first.
	thinking     = time.Second
	firstThought = 2 * time.Second
)

// A job is one run of some work on a running server.
type job func(ctx context.Context, s *session, run siteRun) (sample, error)

func millisecondsSince(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

// timed measures work on a session.
func (s *session) timed(work func() error) (sample, error) {
	before := s.returned
	start := time.Now()
	err := work()
	return sample{value: millisecondsSince(start), bytes: float64(s.returned - before)}, err
}

// visit opens a page and checks that the site received the request.
func (s *session) visit(ctx context.Context, run siteRun, path string) error {
	_, err := s.call(ctx, s.open(run.url(path)))
	if err == nil {
		_, err = run.await(ctx, path)
	}
	return err
}

// firstPage times a new process until it has answered a navigation and the page's script has run.
func (b *bench) firstPage(ctx context.Context, name string) (sample, error) {
	s, err := b.start(ctx, name)
	if err != nil {
		return sample{}, err
	}
	run := b.site.newRun()
	if err = s.visit(ctx, run, "/first"); err == nil {
		_, err = run.await(ctx, "/loaded")
	}
	took := sample{value: millisecondsSince(s.started), bytes: float64(s.returned)}
	return took, errors.Join(err, s.close())
}

// firstCall times the first navigation of a server that was initialised a while before.
func (b *bench) firstCall(ctx context.Context, name string) (sample, error) {
	s, err := b.start(ctx, name)
	if err != nil {
		return sample{}, err
	}
	time.Sleep(firstThought)
	run := b.site.newRun()
	took, err := s.timed(func() error {
		err := s.visit(ctx, run, "/first")
		if err == nil {
			_, err = run.await(ctx, "/loaded")
		}
		return err
	})
	return took, errors.Join(err, s.close())
}

func clickJob(ctx context.Context, s *session, run siteRun) (sample, error) {
	return clickAfter(ctx, s, run, 0)
}

func restedClickJob(ctx context.Context, s *session, run siteRun) (sample, error) {
	return clickAfter(ctx, s, run, thinking)
}

// clickAfter times a click that comes a while after the snapshot.
func clickAfter(ctx context.Context, s *session, run siteRun, rest time.Duration) (sample, error) {
	snapshot, err := s.call(ctx, s.open(run.url("/click")), s.snapshot)
	if err != nil {
		return sample{}, err
	}
	button, err := s.refOf(snapshot, "button", "Send")
	if err != nil {
		return sample{}, err
	}
	time.Sleep(rest)
	return s.timed(func() error {
		_, err := s.call(ctx, s.click(button))
		if err == nil {
			_, err = run.await(ctx, "/clicked")
		}
		return err
	})
}

func formJob(ctx context.Context, s *session, run siteRun) (sample, error) {
	return submitForm(ctx, s, run, s.allFields)
}

func fieldByFieldJob(ctx context.Context, s *session, run siteRun) (sample, error) {
	return submitForm(ctx, s, run, s.fieldByField)
}

// submitForm times a form from its opening until the site has it. fill gives the calls that enter the fields.
func submitForm(ctx context.Context, s *session, run siteRun, fill func(refs []string) []toolCall) (sample, error) {
	return s.timed(func() error {
		snapshot, err := s.call(ctx, s.open(run.url("/form")), s.snapshot)
		if err != nil {
			return err
		}
		refs := make([]string, len(formFields))
		for i, field := range formFields {
			refs[i], err = s.refOf(snapshot, "textbox", field.label)
			if err != nil {
				return err
			}
		}
		submit, err := s.refOf(snapshot, "button", "Submit")
		if err != nil {
			return err
		}
		if _, err := s.call(ctx, append(fill(refs), s.click(submit))...); err != nil {
			return err
		}
		return run.checkSubmission(ctx)
	})
}

func (r siteRun) checkSubmission(ctx context.Context) error {
	want := url.Values{}
	for _, field := range formFields {
		want.Set(field.label, field.value)
	}
	body, err := r.await(ctx, "/submitted")
	if got, _ := url.ParseQuery(body); err == nil && got.Encode() != want.Encode() {
		return fmt.Errorf("the site received %q, not %q", body, want.Encode())
	}
	return err
}

// A reading gets a text from the open page.
type reading func(ctx context.Context, s *session) (string, error)

// readJob times a reading of a freshly opened page. The text must hold want.
func readJob(path string, read reading, want string) job {
	return func(ctx context.Context, s *session, run siteRun) (sample, error) {
		if err := s.visit(ctx, run, path); err != nil {
			return sample{}, err
		}
		var text string
		took, err := s.timed(func() (err error) {
			text, err = read(ctx, s)
			return err
		})
		if err != nil {
			return took, err
		}
		if !strings.Contains(text, want) {
			return took, fmt.Errorf("%q is missing from the %d bytes returned", want, len(text))
		}
		took.refs = float64(len(s.ref.FindAllStringIndex(text, -1)))
		// A large page that stayed open could take time from the next turn.
		return took, s.visit(ctx, run, "/submitted")
	}
}

func defaultSnapshot(ctx context.Context, s *session) (string, error) { return s.call(ctx, s.snapshot) }

// everyControl follows our cursor. A peer's default snapshot is already whole.
func everyControl(ctx context.Context, s *session) (string, error) {
	if s.snapshot.name != dialects[ours].snapshot.name {
		return defaultSnapshot(ctx, s)
	}
	arguments := object{"maxElements": 250, "maxChars": 50_000, "text": false, "compact": true}
	return followCursor(ctx, s, toolCall{"snapshot", arguments})
}

func wholeText(ctx context.Context, s *session) (string, error) {
	return followCursor(ctx, s, toolCall{"read_page", object{"maxChars": 50_000}})
}

var cursorAtEnd = regexp.MustCompile(`cursor="([^"]+)"\]$`)

func followCursor(ctx context.Context, s *session, next toolCall) (string, error) {
	var whole strings.Builder
	next.arguments = maps.Clone(next.arguments)
	for {
		part, err := s.call(ctx, next)
		whole.WriteString(part)
		cursor := cursorAtEnd.FindStringSubmatch(part[strings.LastIndexByte(part, '\n')+1:])
		if err != nil || cursor == nil {
			return whole.String(), err
		}
		next.arguments["cursor"] = cursor[1]
	}
}

// toolListJob gives the kilobytes of the tool list, which no server splits into pages at its defaults.
func toolListJob(ctx context.Context, s *session, _ siteRun) (sample, error) {
	list, err := s.request(ctx, "tools/list", object{})
	return sample{value: float64(len(list)) / 1000}, err
}

// memoryJob gives the megabytes that the server, and its daemon if it has one, hold with a browser running.
func memoryJob(ctx context.Context, s *session, run siteRun) (sample, error) {
	err := s.visit(ctx, run, "/first")
	own, _ := resident(s.ownProcesses()...)
	return sample{value: own}, err
}
