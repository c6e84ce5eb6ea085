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
func (p *Page) DescribeLinks(ctx context.Context) ([]Link, error) {
	ask := func(ctx context.Context, d *document, _ bool) (*docReading, error) {
		var r docReading
		links := scriptCall{out: &r.Links, name: "describeLinks"}
		err := d.runAll(ctx, links, scriptCall{out: &r.Frames, name: "visibleFrames"})
		return &r, err
	}
	root, err := p.readTree(ctx, "", &treeReader{ask: ask, loadWait: frameLoadWait, answerWait: frameAnswerWait})
	if err != nil {
		return nil, err
	}
	var links []Link
	for _, r := range root.all() {
		links = append(links, r.Links...)
	}
	return links, nil
}

// Links returns the http and https addresses that the page links to.
func (p *Page) Links(ctx context.Context) ([]string, error) {
	links, err := p.DescribeLinks(ctx)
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

// AsksPassword says whether the main frame shows a form with a single password field.
func (p *Page) AsksPassword(ctx context.Context) (bool, error) {
	var shown bool
	err := p.read(ctx, "", func(d *document) error { return d.run(ctx, &shown, "asksPassword") })
	return shown, err
}

// CanonicalLink returns the address that the main frame names as its own, in its markup or its Link header, or "".
func (p *Page) CanonicalLink(ctx context.Context) (string, error) {
	var address string
	err := p.read(ctx, "", func(d *document) error {
		fromHeader := locked(p.b, func() string {
			if d.request == nil {
				return ""
			}
			return d.request.Canonical
		})
		return d.run(ctx, &address, "canonicalLink", fromHeader)
	})
	return address, err
}

// FailedDataRequests returns the scripts' requests of the current document that failed, and that no later request for
// the same address made good.
func (p *Page) FailedDataRequests() []RequestInfo {
	return locked(p.b, func() []RequestInfo { return p.requests.FailedSince(p.main.doc.request) })
}

// ReadPDF reads the text of a file that is a PDF.
func (f *File) ReadPDF() (Content, error) {
	text, err := textOfPDF(f.Body)
	if err != nil {
		return Content{}, err
	}
	return Content{URL: f.URL, PDFText: text}, nil
}
