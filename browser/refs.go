package browser

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/selector"
)

// maxRefs bounds a page's refs between snapshots; past it they are all retired.
const maxRefs = 50_000

func parseRef(target string) (number int, ok bool) {
	if !selector.IsRef(target) {
		return 0, false
	}
	// A number out of range is simply one that was never given out.
	number, _ = strconv.Atoi(target[1:])
	return number, true
}

// control is an element as the page script describes it. Frame is set for an iframe instead.
type control struct {
	Node                                               int
	Role, Name, State, Context, Hint, Row, Href, Frame string
	Box                                                Box
}

// ref remembers what its element was, to notice when the page reuses the node for something else.
type ref struct {
	number int
	doc    *document
	was    control
	// became is what our own latest action turned the element into, if it stayed in its row.
	became control
}

type nodeKey struct {
	doc  *document
	node int
}

// refTable holds a page's live refs. The Browser's mu guards it.
type refTable struct {
	byNumber    map[int]*ref
	byNode      map[nodeKey]*ref
	first, last int
	// generation changes whenever the refs are retired.
	generation int
	// retiredBy names what retired the earlier refs, if that was neither a snapshot nor a navigation.
	retiredBy string
}

func (t *refTable) retire() { *t = refTable{generation: t.generation + 1} }

// standsFor says whether the ref was given to a control like c. The row counts only where c has a twin.
func (r *ref) standsFor(c control) bool {
	return r.was.Role == c.Role && r.was.Name == c.Name && (c.Row == "" || r.was.Row == c.Row)
}

// mintLocked returns the element's live ref, or gives it a number that was never used.
func (p *Page) mintLocked(d *document, c control) *ref {
	table := &p.refs
	key := nodeKey{doc: d, node: c.Node}
	if known := table.byNode[key]; known != nil && known.standsFor(c) {
		return known
	}
	if len(table.byNumber) >= maxRefs {
		table.retire()
	}
	number := p.b.refNumbers.next(p.b.config.Numbering)
	r := &ref{number: number, doc: d, was: control{Role: c.Role, Name: c.Name, Row: c.Row, Node: c.Node}}
	if table.byNumber == nil {
		table.byNumber = map[int]*ref{}
		table.byNode = map[nodeKey]*ref{}
		table.first = r.number
	}
	table.byNumber[r.number] = r
	table.byNode[key] = r
	table.last = r.number
	return r
}

// describeLocked writes a control as a snapshot line without its ref.
func (d *document) describeLocked(c control) string {
	parts := []string{c.Role, quote(c.Name)}
	if c.State != "" {
		parts = append(parts, c.State)
	}
	if c.Context != "" {
		parts = append(parts, "context="+quote(c.Context))
	}
	if c.Hint != "" {
		parts = append(parts, "hint="+quote(c.Hint))
	}
	if d.frame.parent != nil {
		parts = append(parts, "frame="+d.frame.publicIDLocked())
	}
	if c.Href != "" {
		parts = append(parts, "-> "+c.Href)
	}
	return strings.Join(parts, " ")
}

// line gives a control a ref and writes its snapshot line.
func (d *document) line(c control) string {
	b := d.page.b
	b.mu.Lock()
	defer b.mu.Unlock()
	r := d.page.mintLocked(d, c)
	return fmt.Sprintf("[e%d] %s", r.number, d.describeLocked(c))
}

const refAdvice = `Take a new snapshot, or use a selector such as role=button[name="Save"]`

func (p *Page) lookUpRef(number int) (*ref, error) {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	if r := p.refs.byNumber[number]; r != nil {
		return r, nil
	}
	if p.b.refNumbers.isForeign(number, p.b.config.Numbering) {
		return nil, fault.Errorf(fault.UnknownRef, "e%d is not a ref of this session. "+
			"Name the session whose snapshot gave it, or take a snapshot in this one", number)
	}
	if err := p.obstacleLocked(); err != nil {
		return nil, err
	}
	for _, other := range p.in.listedLocked() {
		if other.refs.byNumber[number] != nil {
			return nil, fault.Errorf(fault.UnknownRef,
				"e%d belongs to %s, not to %s. %s", number, other.id, p.id, fault.SwitchPage)
		}
	}
	valid := "This page has no refs now"
	if p.refs.byNumber != nil {
		valid = fmt.Sprintf("This page's refs run from e%d to e%d", p.refs.first, p.refs.last)
	}
	if p.b.refNumbers.has(number) {
		return nil, fault.Errorf(fault.StaleRef, "e%d is stale: %s retired it. %s. %s",
			number, cmp.Or(p.refs.retiredBy, "a later snapshot or a navigation"), valid, refAdvice)
	}
	return nil, fault.Errorf(fault.UnknownRef, "e%d is unknown. %s. %s", number, valid, refAdvice)
}

// elementOf returns a ref's element, which is yet to be confirmed.
func (p *Page) elementOf(number int, frameID string) (element, error) {
	r, err := p.lookUpRef(number)
	if err != nil {
		return element{}, err
	}
	if frameID != "" {
		f, err := p.frame(frameID)
		if err != nil {
			return element{}, err
		}
		if f != r.doc.frame {
			return element{}, fault.Invalidf("e%d is not in %s. A ref knows its frame, so leave %s out",
				number, frameID, fault.Argument("frameId"))
		}
	}
	return element{doc: r.doc, node: r.was.Node, ref: r}, nil
}

// confirm checks that e is still what its ref, if it has one, stood for. If so, it makes calls in the same round trip.
func (e element) confirm(ctx context.Context, calls ...scriptCall) error {
	r := e.ref
	if r == nil {
		return e.doc.runAll(ctx, calls...)
	}
	became := locked(e.doc.page.b, func() control { return r.became })
	names := [][2]string{{r.was.Role, r.was.Name}, {became.Role, became.Name}}
	named := e.sibling(r.was.Node)
	// The row counts only if it tells the element from a twin, and the ref has it only then.
	check := named.call(nil, "refuseIfReused", names, r.was.Row)
	err := e.doc.runAll(ctx, append([]scriptCall{check}, calls...)...)
	if fault.HasCode(err, fault.Reused) {
		var now control
		if err = named.run(ctx, &now, "identify"); err == nil {
			return r.reusedError(now)
		}
	}
	if fault.HasCode(err, fault.StaleRef, fault.PageChanged) {
		return r.goneError(ctx)
	}
	return err
}

// goneError says that the ref's element has left the page. It offers a selector only if that finds a control which
// the page has drawn in the element's place.
func (r *ref) goneError(ctx context.Context) error {
	failure := fault.Errorf(fault.StaleRef,
		"e%d is stale: its element has left the page. Take a new snapshot", r.number)
	d := r.doc
	var successor string
	err := d.run(ctx, &successor, "selectorOfSuccessor", r.was.Role, r.was.Name, r.was.Row)
	switch {
	case err != nil || successor == "":
		return failure
	case d.frame.parent == nil:
		return failure.Extend(", or use %s", successor)
	}
	frameID := locked(d.page.b, d.frame.publicIDLocked)
	return failure.Extend(", or with %s %s use %s", fault.Argument("frameId"), frameID, successor)
}

// reusedError says that the ref's element has turned into another control, and gives that one a ref.
func (r *ref) reusedError(now control) error {
	if r.was.Row == "" {
		now.Row = ""
	}
	now.Context = now.Row
	fresh := r.doc.line(now)
	return fault.Errorf(fault.StaleRef,
		"e%d is stale: the page has reused its element, which was %s %s%s. "+
			"If this is what you want, use its fresh ref: %s",
		r.number, r.was.Role, quote(r.was.Name), inRow(r.was.Row), fresh)
}

func inRow(row string) string {
	if row == "" {
		return ""
	}
	return " in the row " + quote(row)
}

// RefInWords returns the role and name of a live ref, or "".
func (p *Page) RefInWords(target string) string {
	number, _ := parseRef(target)
	r, err := p.lookUpRef(number)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("(%s %s%s)", r.was.Role, quote(r.was.Name), inRow(r.was.Row))
}
