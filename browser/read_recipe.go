package browser

import (
	"context"
	"strconv"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/extract"
)

// Proposal is a recipe for a page's main list. Rows is empty if the page has none.
type Proposal struct {
	Rows   string          `json:"rows"`
	Fields []ProposedField `json:"fields"`
	Next   string          `json:"next,omitempty"`
	Scroll bool            `json:"scroll,omitempty"`
}

// ProposedField is a field as a recipe writes it. Required is false for one that only some rows have, and else nil.
type ProposedField struct {
	Name     string `json:"name"`
	Selector string `json:"selector,omitempty"`
	Attr     string `json:"attr,omitempty"`
	All      bool   `json:"all,omitempty"`
	Required *bool  `json:"required,omitempty"`
}

// ProposeRecipe looks for the main repeated list of a frame, which gets as long to draw it as a recipe would give.
func (p *Page) ProposeRecipe(ctx context.Context, frameID, waitFor string) (Proposal, error) {
	var proposal Proposal
	list := listFrame{page: p, frameID: frameID}
	err := extract.AwaitList(ctx, list, waitFor, func() (bool, error) {
		err := p.read(ctx, frameID, func(d *document) error { return d.run(ctx, &proposal, "proposeRecipe") })
		return proposal.Rows != "", err
	})
	return proposal, err
}

// AwaitSign waits as a recipe's WaitFor says. With no rows to look for, a time is waited out.
func (p *Page) AwaitSign(ctx context.Context, r Recipe) error {
	if r.WaitFor == "" {
		return nil
	}
	_, err := strconv.Atoi(r.WaitFor)
	isSelector := err != nil
	list := listFrame{page: p, frameID: r.FrameID}
	return extract.AwaitList(ctx, list, r.WaitFor, func() (bool, error) { return isSelector, nil })
}

// ExtractOne reads a recipe's fields from the whole page, as one row.
func (p *Page) ExtractOne(ctx context.Context, r Recipe) (Extraction, error) {
	return extract.RunOnce(ctx, listFrame{page: p}, r)
}

// RunStep runs step, which acts on the page before that is read. Its actions wait longer for the page to settle, since
// nobody looks at it in between. RunStep fails if the page's Supervisor has kept it from a document.
func (p *Page) RunStep(ctx context.Context, step func()) error {
	if err := p.drawAtFullRate(ctx); err != nil {
		return err
	}
	if err := p.awaitAnswers(ctx); err != nil {
		return err
	}
	p.b.update(func() {
		p.patient = true
		if p.supervision != nil {
			// Steps that come back to one address are no loop of redirects.
			clear(p.supervision.requested)
		}
	})
	defer p.b.update(func() { p.patient = false })
	step()
	return locked(p.b, p.refusalLocked)
}
