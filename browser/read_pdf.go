package browser

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/reader"
)

// viewerWait is how long the browser's PDF viewer gets to start, and then to answer.
const viewerWait = 6 * time.Second

// ReadPDF reads the text of a saved PDF.
func ReadPDF(path string) (Content, error) {
	info, err := os.Stat(path)
	if err == nil && info.Size() > maxReadPDF {
		return Content{}, fault.Errorf(fault.Limit,
			"%s is over %d MiB, too large to read here. Use a PDF tool on the file", path, maxReadPDF>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Content{}, fault.Errorf(fault.UnreadablePDF, "%w", err)
	}
	text, err := textOfPDF(data)
	return Content{PDFText: text}, err
}

func textOfPDF(data []byte) (string, error) {
	text, err := reader.PDFText(data)
	if err != nil {
		return "", fault.Errorf(fault.UnreadablePDF, "%w", err)
	}
	return text, nil
}

// savedPDF returns the path of the saved copy of the PDF that the document shows, or "". Only a main frame's is kept.
func (d *document) savedPDF() string {
	return locked(d.page.b, func() string {
		if d.request == nil {
			return ""
		}
		return d.request.PDFPath
	})
}

// readUnlessPDF makes a call of the page script that returns a reading. For a PDF, the reading has its text instead.
func (d *document) readUnlessPDF(ctx context.Context, name string, args ...any) (*docReading, error) {
	if path := d.savedPDF(); path != "" {
		pdf, err := ReadPDF(path)
		return pdfReading(pdf.PDFText, d.page.URL()), err
	}
	var r docReading
	err := d.run(ctx, &r, name, args...)
	if err != nil || !r.IsPDF {
		return &r, err
	}
	text, err := d.shownPDFText(ctx, r.URL)
	return pdfReading(text, r.URL), err
}

func pdfReading(text, address string) *docReading {
	return &docReading{IsPDF: true, Pieces: []string{text}, Length: Length(text), URL: address}
}

// shownPDFText reads a PDF of which no copy was kept: one in a blob, or in a child frame.
func (d *document) shownPDFText(ctx context.Context, address string) (string, error) {
	if strings.HasPrefix(address, "blob:") || strings.HasPrefix(address, "data:") {
		var local struct{ Base64 []byte }
		// This fails once the page has revoked the address, as many do at once.
		if d.run(ctx, &local, "readLocalAsset", address) == nil {
			return textOfPDF(local.Base64)
		}
	}
	viewer, err := d.pdfViewer(ctx)
	if err != nil {
		return "", err
	}
	var text string
	if viewer != nil {
		if err := viewer.run(ctx, &text, "viewerText", viewerWait.Milliseconds()); err != nil {
			return "", err
		}
	}
	if strings.TrimSpace(text) == "" {
		return "", fault.Errorf(fault.UnreadablePDF,
			"the PDF's viewer gave no text: it is still loading, or shows a scan. Read again, or take a screenshot")
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), nil
}

// pdfViewer returns the document of the browser's viewer, which is a frame in that of the PDF, or nil.
func (d *document) pdfViewer(ctx context.Context) (viewer *document, err error) {
	_, err = d.page.b.await(ctx, viewerWait, func() bool {
		for _, child := range d.frame.children {
			if strings.HasPrefix(child.url, "chrome-extension:") {
				viewer = child.doc
			}
		}
		return viewer != nil
	})
	return viewer, err
}

// ReadPDF reads the text of a file that is a PDF.
func (f *File) ReadPDF() (Content, error) {
	text, err := textOfPDF(f.Body)
	if err != nil {
		return Content{}, err
	}
	return Content{URL: f.URL, PDFText: text}, nil
}
