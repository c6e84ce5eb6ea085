package browser

import (
	"context"
)

// Link is a link as a person or a framework would take it.
type Link struct {
	URL, Label string
	// Acts says that its markup makes it send a form or ask for confirmation.
	Acts bool
}

// DescribeLinks returns the links to http and https addresses of the page and its visible frames, repeats included.
// unread has the address of each frame whose links are missing because it was too slow.
func (p *Page) DescribeLinks(ctx context.Context) (links []Link, unread []string, _ error) {
	ask := func(ctx context.Context, d *document, _ bool) (*docReading, error) {
		var r docReading
		links := scriptCall{out: &r.Links, name: "describeLinks"}
		err := d.runAll(ctx, links, scriptCall{out: &r.Frames, name: "visibleFrames"})
		return &r, err
	}
	root, err := p.readTree(ctx, "", &treeReader{ask: ask, loadWait: frameLoadWait, answerWait: frameAnswerWait})
	if err != nil {
		return nil, nil, err
	}
	for _, r := range root.all() {
		links = append(links, r.Links...)
		for _, shown := range r.Frames {
			if shown.gap == frameUnanswered || shown.gap == frameLoading || shown.gap == frameSilent {
				unread = append(unread, Clip(shown.Address, 200))
			}
		}
	}
	return links, unread, nil
}

// Links returns the http and https addresses that the page links to.
func (p *Page) Links(ctx context.Context) ([]string, error) {
	links, _, err := p.DescribeLinks(ctx)
	var addresses []string
	seen := map[string]bool{}
	for _, link := range links {
		if !seen[link.URL] {
			seen[link.URL] = true
			addresses = append(addresses, link.URL)
		}
	}
	return addresses, err
}

// Signs are what a crawl judges a page by, besides its content.
type Signs struct {
	// AsksPassword says that the page shows a form with a single password field.
	AsksPassword bool
	// Canonical is the address that the page names as its own, in its markup or its Link header, or "".
	Canonical string
}

// Signs reads those of the main frame.
func (p *Page) Signs(ctx context.Context) (Signs, error) {
	var signs Signs
	err := p.read(ctx, "", func(d *document) error {
		fromHeader := locked(p.b, func() string {
			if d.request == nil {
				return ""
			}
			return d.request.Canonical
		})
		return d.runAll(ctx,
			scriptCall{out: &signs.AsksPassword, name: "asksPassword"},
			scriptCall{out: &signs.Canonical, name: "canonicalLink", args: []any{fromHeader}})
	})
	return signs, err
}

// FailedDataRequests returns the scripts' requests of the current document that failed, and that no later request for
// the same address made good.
func (p *Page) FailedDataRequests() []RequestInfo {
	return locked(p.b, func() []RequestInfo { return p.requests.FailedSince(p.main.doc.request) })
}
