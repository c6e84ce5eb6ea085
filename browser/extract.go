package browser

import (
	"context"
	"fmt"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/selector"
)

const (
	// moreRowsWait is how long a list gets to show new rows after the page has settled.
	moreRowsWait = time.Second
	// maxDryScrolls ends a feed that goes on without any more rows.
	maxDryScrolls = 30
)

// Extraction is the rows that a recipe found.
type Extraction struct {
	Rows  []map[string]any `json:"rows"`
	Pages int              `json:"pages"`
	// Complete says that the list ended. Otherwise Stopped says what ended the reading.
	Complete        bool     `json:"complete"`
	Stopped         string   `json:"stopped,omitempty"`
	UnmatchedFields []string `json:"unmatchedFields,omitempty"`
	// NextUnmatched says that the first page had no usable next control: it is the only one, or the selector is wrong.
	NextUnmatched bool `json:"nextUnmatched,omitempty"`
}

// extractor reads a list view by view.
type extractor struct {
	Extraction
	page       *Page
	recipe     Recipe
	rows, next []selector.Step
	fields     []rowField
	matched    []bool
	memory     rowMemory
	// troubled says that a request has failed or hung since the last new row, so the list may not have ended.
	troubled bool
	// refused says that the site has answered one with an error. Rows that were fetched earlier may still follow.
	refused bool
}

// Extract reads rows, and follows the next control or scrolls until the list or a limit ends. A failure after the
// first page keeps the rows so far and is reported in Stopped.
func (p *Page) Extract(ctx context.Context, r Recipe) (Extraction, error) {
	x, err := newExtractor(p, r)
	if err != nil {
		return Extraction{}, err
	}
	if _, err = p.locate(ctx, Target{r.Rows, r.FrameID}, readyWait); err == nil && r.Scroll {
		_, err = x.scroll(ctx, true)
	}
	if err != nil {
		return Extraction{}, err
	}
	x.Rows = []map[string]any{}
	switch err := x.run(ctx); {
	case err == nil:
	case x.Pages == 0:
		return Extraction{}, AsError(err, NotStarted)
	case ctx.Err() != nil:
		return Extraction{}, AsError(err, Partial)
	default:
		x.Stopped = AsError(err, Partial).Message
	}
	x.Complete = x.Stopped == ""
	for i, f := range r.Fields {
		if !x.matched[i] {
			x.UnmatchedFields = append(x.UnmatchedFields, f.Name)
		}
	}
	return x.Extraction, nil
}

func (x *extractor) run(ctx context.Context) error {
	_, err := x.take(ctx)
	if err != nil {
		return err
	}
	dry := 0
	for x.Pages = 1; err == nil && x.Stopped == ""; {
		ReportProgress(ctx, float64(len(x.Rows)), 0, fmt.Sprintf("%d rows from %d pages", len(x.Rows), x.Pages))
		var advanced, fresh bool
		switch {
		case x.recipe.Scroll:
			advanced, err = x.scroll(ctx, false)
		case x.next != nil:
			if advanced, err = x.turn(ctx); !advanced {
				x.NextUnmatched = err == nil && x.Pages == 1 && x.Stopped == ""
				return err
			}
		default:
			return nil
		}
		// Within a list that is all there already, a scroll may well show nothing new.
		wait := moreRowsWait
		if x.recipe.Scroll && advanced {
			wait = 0
		}
		if err == nil {
			err = poll(ctx, wait, func() (_ bool, err error) {
				fresh, err = x.take(ctx)
				return fresh || x.Stopped != "", err
			})
		}
		switch {
		case fresh:
			x.Pages, x.troubled, dry = x.Pages+1, false, 0
		case err != nil || x.Stopped != "":
		case x.recipe.Scroll && advanced:
			if dry++; dry >= maxDryScrolls {
				x.Stopped = fmt.Sprintf("the page goes on, but %d scrolls brought no new row", dry)
			}
		case x.recipe.Scroll && (x.troubled || x.refused):
			x.Stopped = "a request for more rows failed or got no answer"
		case x.recipe.Scroll:
			return nil
		default:
			x.Stopped = "loop: next led to rows that were read already, or to none"
		}
	}
	return err
}

// take adds the rows on show that have not been taken, and says whether there were any.
func (x *extractor) take(ctx context.Context) (bool, error) {
	var fresh []row
	err := x.page.read(ctx, x.recipe.FrameID, func(d *document) error {
		var view []row
		err := d.run(ctx, &view, "readRows", x.rows, x.fields, 2*x.recipe.MaxRows+1000)
		fresh = x.memory.fresh(d.loaderID, view)
		return err
	})
	room := x.recipe.MaxRows - len(x.Rows)
	switch {
	case err != nil || len(fresh) == 0:
		return false, err
	case x.recipe.Scroll && x.Pages >= x.recipe.MaxPages:
		x.Stopped = "maxPages"
		return false, nil
	case len(fresh) > room:
		x.Stopped, fresh = "maxRows", fresh[:room]
	}
	for _, r := range fresh {
		x.add(r)
	}
	return len(fresh) > 0, nil
}

func (x *extractor) add(r row) {
	record := map[string]any{}
	for i, f := range x.recipe.Fields {
		value := r.Values[i]
		if list, isList := value.([]any); isList {
			texts := make([]string, len(list))
			for j, item := range list {
				texts[j], _ = item.(string)
			}
			value, x.matched[i] = texts, x.matched[i] || len(texts) > 0
		} else {
			x.matched[i] = x.matched[i] || value != nil
		}
		record[f.Name] = value
	}
	x.Rows = append(x.Rows, record)
}
