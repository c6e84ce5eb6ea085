package browser

import (
	"context"
	"time"
)

const (
	// presenceWorld is the isolated world of the script that reports input, and inputBinding its way to us.
	presenceWorld = "presence"
	inputBinding  = "reportInput"

	// quietTime is how long a person must have left a page alone before an action may use it.
	quietTime = 1500 * time.Millisecond
	// ownInputDelay is how late the report of our own input may be, if no action waits for the page to take it.
	ownInputDelay = 500 * time.Millisecond
)

// presence tells a person's input to a page from our own, which the page sees as just as real. The Browser's mu
// guards it.
type presence struct {
	// sent holds when we last sent each kind of input, until the page has taken it.
	sent map[inputKind]time.Time
	// lastInput is when the person last typed or clicked.
	lastInput time.Time
}

// mayHavePerson says whether somebody can reach the browser's windows.
func (in *instance) mayHavePerson() bool { return in.config.Persona.Headed || in.isAttached() }

func (s *presence) noteSent(kind inputKind) {
	if s.sent == nil {
		s.sent = map[inputKind]time.Time{}
	}
	s.sent[kind] = time.Now()
}

// onInputReported notes input that has reached the page, unless it is ours or comes from the live view.
func (p *Page) onInputReported(kind inputKind) {
	sent, wasSent := p.presence.sent[kind]
	isOurs := wasSent && (p.action != nil || time.Since(sent) < ownInputDelay)
	if kind != keyInput && kind != pressInput {
		// Text, drags and turns of the wheel come with many actions.
		isOurs = p.action != nil || time.Since(p.presence.lastSent()) < ownInputDelay
	}
	if !isOurs && !p.b.takenOver {
		p.presence.lastInput = time.Now()
	}
}

func (s *presence) lastSent() (last time.Time) {
	for _, sent := range s.sent {
		if sent.After(last) {
			last = sent
		}
	}
	return last
}

func (p *Page) untilQuiet() time.Duration {
	return locked(p.b, func() time.Duration { return time.Until(p.presence.lastInput.Add(quietTime)) })
}

// IsInUse says whether a person has just typed or clicked in the page's window.
func (p *Page) IsInUse() bool { return p.untilQuiet() > 0 }

// AwaitQuiet returns once the page is not in use.
func (p *Page) AwaitQuiet(ctx context.Context) error {
	for left := p.untilQuiet(); left > 0; left = p.untilQuiet() {
		if err := pause(ctx, left); err != nil {
			return err
		}
	}
	return nil
}
