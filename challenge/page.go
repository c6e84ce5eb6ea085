// Package challenge recognises bot challenges on a page and ticks their checkbox. It never attempts a puzzle.
package challenge

import "context"

// Box is a rectangle in the viewport, in CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Frame is one frame of a page.
type Frame struct {
	ID, URL string
	Main    bool
}

// View is one cheap look at a page.
type View struct {
	URL, Title string
	// Text is the visible text of the body, at most 4000 characters.
	Text string
	// Status is the HTTP status of the main document, or 0 if unknown.
	Status int
	Frames []Frame
	// Scripts holds a bounded number of the main document's script URLs.
	Scripts []string
	// Document changes whenever the main frame loads a document. It may be empty; a reload is then not seen as one.
	Document string
}

// Page is what this package needs of a browser tab. Any call may fail while a navigation is under way.
type Page interface {
	// View looks at the page.
	View(ctx context.Context) (View, error)
	// Tokens returns "name id", in lower case, of every input and textarea of the main frame that has "response" in
	// those and a trimmed value of over 10 characters.
	Tokens(ctx context.Context) ([]string, error)
	// FrameBox returns the box of a frame's iframe element, also inside a closed shadow root, or false if it is hidden.
	// With reveal, it scrolls the element into view first.
	FrameBox(ctx context.Context, frameID string, reveal bool) (Box, bool, error)
	// MoveTo moves the pointer.
	MoveTo(ctx context.Context, x, y float64) error
	// ClickAt moves the pointer and clicks.
	ClickAt(ctx context.Context, x, y float64) error
}
