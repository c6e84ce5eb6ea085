package journal

import (
	_ "embed" // for the report's style sheet
	"encoding/base64"
	"fmt"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// The report's markup is built from nodes, which escape all text. html/template would do that too, but it makes the
// linker keep every exported method of the program, which costs the running server 2.5 MB.

//go:embed trace.css
var traceStyle string

const tracePolicy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"

// pageStart opens the report. Its html element is never closed, since rows are appended for as long as the server runs.
func pageStart(started time.Time, version string) g.Node {
	when := started.Format("2006-01-02 15:04:05 MST")
	return g.Group{
		g.Raw(`<!doctype html><html lang="en">`),
		h.Meta(h.Charset("utf-8")),
		h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content(tracePolicy)),
		h.Meta(h.Name("viewport"), h.Content("width=device-width")),
		h.TitleEl(g.Text("chromiumfish-mcp trace, " + when)),
		h.StyleEl(g.Raw(traceStyle)),
		h.Header(
			h.H1(g.Text("chromiumfish-mcp trace")),
			h.P(g.Textf("Started %s, version %s. Click a picture to enlarge it.", when, version)),
		),
		h.H2(h.Class("verdict"), h.ID("verdict-0"), g.Text("No call has failed")),
		h.H2(h.ID("calls"), g.Text("Calls")),
	}
}

// begunCall shows a call as one that never ended, until endedCall hides that.
func begunCall(row traceRow) g.Node {
	id := fmt.Sprint("begun-", row.Number)
	at := h.Time(g.Text(row.At))
	badge := h.B(g.Text("never ended"))
	return g.Group{
		h.P(h.Class("listed open "+id), at, g.Text(" "), h.A(h.Href("#"+id), g.Text(row.Tool)), g.Text(" "), badge),
		h.Section(h.Class("open "+id), h.ID(id), at,
			h.Div(h.H2(g.Text(row.Tool+" "), badge), h.Pre(g.Text(row.Arguments))),
		),
	}
}

func endedCall(row traceRow) g.Node {
	id := fmt.Sprint("call-", row.Number)
	failed := row.Error != ""
	outcome := string(row.Outcome)
	if failed && row.Outcome == browser.Completed {
		outcome = "failed"
	}
	return g.Group{
		h.StyleEl(g.Rawf(".begun-%d { display: none; }", row.Number)),
		g.If(failed, listedFailure(row, id)),
		h.Section(h.ID(id), g.If(failed, h.Class("failed")),
			h.Time(g.Text(row.At)),
			h.Div(
				h.H2(g.Text(row.Tool+" "), h.B(g.Text(outcome)), g.Text(" "), h.Small(g.Text(row.Took+" "+row.URL))),
				h.Pre(g.Text(row.Arguments)),
				g.If(failed, problemText(row.Error)),
				g.Map(row.Console, consoleText),
				g.Map(row.Requests, problemText),
				g.If(row.LeftOut > 0, h.Pre(g.Textf("(%d more lines are left out.)", row.LeftOut))),
				h.Details(h.Summary(g.Text("Result")), h.Pre(g.Text(row.Result))),
			),
			h.Div(h.Class("pictures"), g.Map(row.Pictures, figure)),
		),
	}
}

// listedFailure adds a call to the list at the top, and replaces the count above that list.
func listedFailure(row traceRow, id string) g.Node {
	count := "1 failure"
	if row.Failures > 1 {
		count = fmt.Sprint(row.Failures, " failures")
	}
	return g.Group{
		h.StyleEl(g.Rawf("#verdict-%d { display: none; }", row.Failures-1)),
		h.H2(h.Class("verdict problem"), h.ID(fmt.Sprint("verdict-", row.Failures)), g.Text(count)),
		h.P(h.Class("listed"),
			h.Time(g.Text(row.At)),
			g.Text(" "),
			h.A(h.Href("#"+id), g.Text(row.Tool), g.If(row.URL != "", g.Text(" "+row.URL))),
			g.Text(" "+browser.Clip(row.Error, maxSummary)),
		),
	}
}

func problemText(text string) g.Node { return h.Pre(h.Class("problem"), g.Text(text)) }

func consoleText(line browser.ConsoleLine) g.Node {
	return h.Pre(g.If(line.Level == "error", h.Class("problem")), g.Textf("console %s: %s", line.Level, line.Text))
}

func figure(p picture) g.Node {
	source := "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(p.jpeg)
	return h.Figure(
		h.Div(h.Class("picture"), h.TabIndex("0"), h.Img(h.Alt(p.caption), h.Src(source)), markBox(p.mark)),
		h.FigCaption(g.Text(p.caption)),
	)
}

func markBox(m *mark) g.Node {
	if m == nil {
		return nil
	}
	place := fmt.Sprintf("left: %.2f%%; top: %.2f%%; width: %.2f%%; height: %.2f%%", m.Left, m.Top, m.Width, m.Height)
	return h.Div(h.Class("mark"), h.Style(place))
}
