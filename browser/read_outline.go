package browser

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// MaxOutline is about the most characters that an outline gathers. It keeps one outline's refs below maxRefs.
const MaxOutline = 1_000_000

// OutlineOptions select and bound an outline.
type OutlineOptions struct {
	// Target is the element to start from; empty is the whole page.
	Target Target
	// Depth is how many levels to show under the top one; 0 is all.
	Depth int
	// Boxes adds each element's place in the page's viewport.
	Boxes bool
	// Room is about how many characters to gather; the caller cuts exactly. 0 is MaxOutline.
	Room int
}

func (o OutlineOptions) withDefaults() OutlineOptions {
	// The page script knows a node's depth only once it has gathered it, so a depth needs all the room.
	if o.Room == 0 || o.Room > MaxOutline || o.Depth > 0 {
		o.Room = MaxOutline
	}
	if o.Depth == 0 {
		o.Depth = math.MaxInt32
	}
	return o
}

// outlineLine is a node as the page script gives it. Control is nil for one that is no element, such as a text.
type outlineLine struct {
	Depth                   int
	Role, Name, Text, Marks string
	Pointer                 bool
	Box                     *Box
	Control                 *control
}

// outliner gathers an outline across frames. Its Room shrinks with each line.
type outliner struct {
	OutlineOptions
	lines     []string
	lastDepth int
	// silent holds the ids of the frames that gave no answer.
	silent []string
	// virtualLists has a note for each virtual list.
	virtualLists []string
	cut          bool
}

// outlinePart is the outline of one document, without what is in its frames.
type outlinePart struct {
	Lines   []outlineLine
	Cut     bool
	Partial []partialView

	doc *document
	// origin is where the document's viewport begins within the page's.
	origin Point
}

// Outline writes the page as indented lines, with its text and a ref for each element, and says whether there was
// more than it had room for. Earlier refs stay valid, and an element that has not changed keeps its ref.
func (p *Page) Outline(ctx context.Context, o OutlineOptions) (text string, cut bool, err error) {
	w := &outliner{OutlineOptions: o.withDefaults()}
	if o.Target.Selector == "" {
		err = p.read(ctx, "", func(d *document) error {
			// A navigation makes the read start over.
			w = &outliner{OutlineOptions: o.withDefaults()}
			return w.enter(ctx, element{doc: d})
		})
	} else {
		err = w.enterTarget(ctx, p)
	}
	lines := slices.Concat(w.lines, w.virtualLists, silentNote(w.silent))
	return strings.Join(lines, "\n"), w.cut, err
}

func (w *outliner) enterTarget(ctx context.Context, p *Page) error {
	root, err := p.locate(ctx, w.Target, findTimeout)
	if err != nil {
		return err
	}
	return w.enter(ctx, root)
}

// enter adds the outline under root, whose node is 0 for a whole document.
func (w *outliner) enter(ctx context.Context, root element) error {
	part, err := w.gather(ctx, root, 0)
	if err != nil {
		return err
	}
	return w.addPart(ctx, part, 0)
}

func (w *outliner) gather(ctx context.Context, root element, depth int) (outlinePart, error) {
	part := outlinePart{doc: root.doc}
	if err := root.doc.prepareListing(ctx); err != nil {
		return outlinePart{}, err
	}
	if err := root.run(ctx, &part, "outline", w.Room, w.Depth-depth, w.Boxes); err != nil {
		return outlinePart{}, err
	}
	origin, err := w.originOf(ctx, root.doc)
	if err != nil {
		return outlinePart{}, err
	}
	part.origin = origin
	return part, nil
}

// addPart adds a document's lines, with those of each frame in its place.
func (w *outliner) addPart(ctx context.Context, part outlinePart, depth int) error {
	w.virtualLists = withVirtualLists(w.virtualLists, part.Partial, "scroll it")
	for _, line := range part.Lines {
		if w.cut || w.Room <= 0 {
			w.cut = true
			return nil
		}
		line.Depth += depth
		w.add(line.Depth, line.render(part.doc, part.origin))
		if err := w.enterFrame(ctx, part.doc, line); err != nil {
			return err
		}
	}
	if part.Cut {
		w.cut = true
	}
	return nil
}

// originOf returns where a document's viewport begins within the page's, if the outline has boxes.
func (w *outliner) originOf(ctx context.Context, d *document) (Point, error) {
	if !w.Boxes {
		return Point{}, nil
	}
	corner, err := d.toViewport(ctx, Box{}, false)
	return corner.Point, err
}

// enterFrame adds what is inside a line's element, if that is a frame and not too deep.
func (w *outliner) enterFrame(ctx context.Context, d *document, line outlineLine) error {
	if line.Control == nil || line.Control.Frame == "" || line.Depth >= w.Depth {
		return nil
	}
	var part outlinePart
	err := d.inChild(ctx, line.Control.Frame, &w.silent, func(ctx context.Context, child *document) (err error) {
		part, err = w.gather(ctx, element{doc: child}, line.Depth+1)
		return err
	})
	if err != nil {
		return err
	}
	return w.addPart(ctx, part, line.Depth+1)
}

// add appends a line. The line before it gets a colon if it turns out to be the parent.
func (w *outliner) add(depth int, text string) {
	if len(w.lines) > 0 && w.lastDepth < depth {
		w.lines[len(w.lines)-1] += ":"
	}
	line := strings.Repeat("  ", depth) + text
	w.lines = append(w.lines, line)
	w.lastDepth = depth
	w.Room -= Length(line) + len("\n")
}

// needsQuotes matches a text that could be taken for the outline's own syntax.
var needsQuotes = regexp.MustCompile("^[-?:,\\[\\]{}#&*!|>'\"%@`]|:( |$)| #|\\[ref=|[[:cntrl:]]")

// render writes the line, and gives its element a ref. A frame gets none, since it may be a challenge's.
func (l outlineLine) render(d *document, origin Point) string {
	text := "- " + l.Role
	if l.Name != "" {
		text += " " + quote(l.Name)
	}
	if l.Marks != "" {
		text += " " + l.Marks
	}
	if l.Control != nil && l.Control.Frame == "" {
		number := locked(d.page.b, func() int { return d.page.mintLocked(d, *l.Control).number })
		text += fmt.Sprintf(" [ref=e%d]", number)
	}
	if l.Pointer {
		text += " [cursor=pointer]"
	}
	if b := l.Box; b != nil {
		text += fmt.Sprintf(" [box=%.0f,%.0f,%.0f,%.0f]", b.X+origin.X, b.Y+origin.Y, b.Width, b.Height)
	}
	switch {
	case l.Text == "":
		return text
	case needsQuotes.MatchString(l.Text):
		return text + ": " + quote(l.Text)
	}
	return text + ": " + l.Text
}
