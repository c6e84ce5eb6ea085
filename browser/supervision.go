package browser

import (
	"context"
	"slices"
	"time"
)

// Supervisor decides what a background page may load. Its methods may block, and are called concurrently.
type Supervisor interface {
	// Admit is asked before the main frame requests a document, at each hop of a redirect. An error stops the request.
	Admit(ctx context.Context, address string) error
	// AdmitFrame is Admit for a child frame from the page's own host.
	AdmitFrame(ctx context.Context, address string) error
	// BeforeNext is asked before a list's next control is used, unless the use before it loaded a document.
	// It is also asked before a feed is scrolled, unless the scroll before it fetched nothing.
	BeforeNext(ctx context.Context, address string) error
	// Reads says whether to fetch the body of a file, whose Body is still empty.
	Reads(File) bool
}

// RawSupervisor is a Supervisor that may take an answer as a File though the browser could show it.
type RawSupervisor interface {
	Supervisor
	WantsRaw() bool
}

// File is an answer that a supervised page got in place of a document. It is never saved.
type File struct {
	URL, Name, MediaType string
	// Attachment says that the site offers the file for saving, not for showing.
	Attachment bool
	// Body is nil unless the Supervisor asked for it. Err says why it could not be had.
	Body []byte
	Err  error
}

// supervision is the state of a page under a Supervisor.
type supervision struct {
	Supervisor
	// ctx is kept because events, which carry none, start the work that it bounds.
	ctx context.Context

	// The Browser's mu guards the rest.

	// requested counts the main frame's requests by address, since the last use of a next control.
	requested map[string]int
	// turnLoaded says that the last use of a next control loaded a document.
	turnLoaded bool
	// turnUnspent says that a feed has been granted a request, and no scroll has made one since.
	turnUnspent bool
	// refusal is why the main frame was kept from a document, or nil.
	refusal error
	file    *File
	// holds counts the requests that are being held, which has been so since heldSince. heldBefore sums earlier holds.
	holds      int
	heldSince  time.Time
	heldBefore time.Duration
}

// File returns the latest file that a supervised page was led to, or nil.
func (p *Page) File() *File {
	return locked(p.b, func() *File {
		if p.supervision == nil {
			return nil
		}
		return p.supervision.file
	})
}

// paceScroll holds a feed's scroll to the pace of the page's Supervisor, if it has one. Call done after the scroll.
func (p *Page) paceScroll(ctx context.Context) (done func(), _ error) {
	s := locked(p.b, func() *supervision { return p.supervision })
	if s == nil {
		return func() {}, nil
	}
	if !locked(p.b, func() bool { return s.turnUnspent }) {
		if err := s.BeforeNext(ctx, p.URL()); err != nil {
			return nil, err
		}
	}
	before := p.latestDataRequest()
	return func() {
		unspent := p.latestDataRequest() == before
		p.b.update(func() { s.turnUnspent = unspent })
	}, nil
}

// latestDataRequest returns the index of the latest request that a script has made, or -1.
func (p *Page) latestDataRequest() int {
	for _, r := range slices.Backward(locked(p.b, p.requests.List)) {
		if r.Type == "fetch" || r.Type == "xhr" {
			return r.Index
		}
	}
	return -1
}

// refusalLocked returns why the page's Supervisor kept it from a document, or nil.
func (p *Page) refusalLocked() error {
	if p.supervision == nil {
		return nil
	}
	return p.supervision.refusal
}

// heldLocked returns for how long the page's requests have been held in all.
func (p *Page) heldLocked() time.Duration {
	s := p.supervision
	switch {
	case s == nil:
		return 0
	case s.holds > 0:
		return s.heldBefore + time.Since(s.heldSince)
	}
	return s.heldBefore
}

func (s *supervision) beginHoldLocked() {
	if s.holds == 0 {
		s.heldSince = time.Now()
	}
	s.holds++
}

func (s *supervision) endHoldLocked() {
	s.holds--
	if s.holds == 0 {
		s.heldBefore += time.Since(s.heldSince)
	}
}
