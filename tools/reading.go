package tools

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/reader"
)

// maxWholeText bounds a text that is kept for a cursor.
const maxWholeText = 8_000_000

type textArguments struct {
	Selector string `json:"selector,omitempty" about:"Default: body"`
	MaxChars int    `json:"maxChars" default:"20000" range:"100,100000"`
	Cursor   string `json:"cursor,omitempty"`
	inFrame
	onPage
}

type formatArguments struct {
	Format   string `json:"format" default:"markdown" enum:"markdown,text,links,tables,outline,metadata,html"`
	MainOnly bool   `json:"mainOnly,omitempty" about:"Keep only the article"`
}

type readArguments struct {
	formatArguments
	Selector string `json:"selector,omitempty" about:"Read only its matches"`
	Download string `json:"download,omitempty" about:"Read this PDF from list_downloads instead"`
	MaxChars int    `json:"maxChars" default:"20000" range:"200,1000000"`
	Cursor   string `json:"cursor,omitempty" about:"Continues a truncated result"`
	inFrame
	onPage
}

type quoteArguments struct {
	Quote string `json:"quote" range:"1,5000"`
	inFrame
	onPage
}

func readingTools() []*tool {
	return []*tool{
		define(tool{name: "get_text", about: "Return the visible text of the page or of a selector's first match.", page: holdsPage, replay: printed},
			func(c *call, in textArguments) (any, error) {
				return c.paged(in.Cursor, in.MaxChars, func() (*pagedText, error) {
					excerpt, err := c.page.Text(c.ctx, in.FrameID, in.Selector, maxWholeText)
					return &pagedText{whole: c.server.mask.text(excerpt.Text), format: reader.Text, lost: excerpt.Length - browser.Length(excerpt.Text)}, err
				})
			}),

		define(tool{
			name: "read_page", page: holdsPage, replay: printed,
			about: "Read the rendered page or a PDF as Markdown, text or HTML, or its links, tables, outline or metadata as JSON.",
		}, func(c *call, in readArguments) (any, error) {
			return c.paged(in.Cursor, in.MaxChars, func() (*pagedText, error) {
				content, err := c.content(in)
				if err != nil {
					return nil, err
				}
				whole, err := c.server.render(content, in.formatArguments)
				return &pagedText{whole: whole, format: reader.Format(in.Format)}, err
			})
		}),

		extractTool(),

		define(tool{
			name: "verify_quote", page: holdsPage, replay: printed,
			about: "Check that a passage is on the page, and get a link to it. A fuzzy match is not verified.",
		}, func(c *call, in quoteArguments) (any, error) {
			content, text, err := c.server.pageText(c, c.page, in.FrameID)
			return reader.VerifyQuote(text, content.URL, in.Quote), err
		}),
	}
}

func (c *call) content(in readArguments) (browser.Content, error) {
	if in.Download == "" {
		return c.page.Content(c.ctx, in.FrameID, in.Selector)
	}
	downloads := c.server.browser.Downloads()
	at := slices.IndexFunc(downloads, func(d browser.Download) bool { return d.Path != "" && (d.Name == in.Download || d.Path == in.Download) })
	if at < 0 {
		return browser.Content{}, browser.Errorf("not_found", "no whole download is named %q. list_downloads shows them", in.Download)
	}
	return browser.ReadPDF(downloads[at].Path)
}

// render masks first, since a format may escape a secret's characters and a cut may split it.
func (s *Server) render(content browser.Content, in formatArguments) (string, error) {
	content.HTML, content.PDFText = s.mask.markup(content.HTML), s.mask.text(content.PDFText)
	return content.Render(reader.Format(in.Format), in.MainOnly)
}

func (s *Server) pageText(c *call, page *browser.Page, frameID string) (content browser.Content, text string, err error) {
	if content, err = page.Content(c.ctx, frameID, ""); err == nil {
		text, err = s.render(content, formatArguments{Format: string(reader.Text)})
	}
	return content, text, err
}

// pagedText is a text as it was when first read, so that a cursor loses and repeats nothing on a changing page.
type pagedText struct {
	whole  string
	format reader.Format
	// lost is how much of the text was beyond maxWholeText.
	lost int
}

// paged returns the part of a text that a cursor points to or, with none, the first part of a fresh one.
func (c *call) paged(cursor string, maxChars int, read func() (*pagedText, error)) (part string, err error) {
	token, offset, _ := strings.Cut(cursor, "-")
	from, _ := strconv.Atoi(offset)
	text, kept := c.server.texts.get(token, false)
	if cursor == "" {
		if text, err = read(); err != nil {
			return "", err
		}
	} else if !kept || from < 0 || from > len(text.whole) {
		return "", browser.Errorf("stale_cursor", "the cursor is unknown or has expired. Read again without it")
	}
	if c.request == nil && c.parent == nil {
		// A replay's output is a file, which is not cut.
		return text.whole, nil
	}
	limit := c.textLimit(maxChars)
	if from == 0 && len(text.whole) <= 3*limit && browser.Length(text.whole) <= limit {
		return text.whole, nil
	}
	footer := fmt.Sprintf("\n[truncated: %d characters in all. ", browser.Length(text.whole)+text.lost)
	part, next, err := reader.Split(text.whole, text.format, from, limit-len(footer)-len(`cursor="12345678-12345678"]`))
	if err != nil {
		return "", browser.Errorf("limit", "%v", err)
	}
	if next == 0 {
		return part, nil
	}
	if !kept {
		token = c.server.texts.put(text, len(text.whole))
	}
	return fmt.Sprintf(`%s%scursor="%s-%d"]`, part, footer, token, next), nil
}
