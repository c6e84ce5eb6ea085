package browser

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/selector"
)

const (
	// moreRowsWait is how long a list gets to show new rows after the page has settled.
	moreRowsWait = time.Second
	// maxDryScrolls ends a feed that goes on without any more rows.
	maxDryScrolls = 30
)

// Recipe says which rows to read and how to get to more of them.
type Recipe struct {
	Rows    string
	FrameID string
	Fields  []RecipeField
	// Next is the link or button to the next page. Scroll asks for an infinite scroll instead.
	Next              string
	Scroll            bool
	MaxPages, MaxRows int
}

// RecipeField is one value of a row: the text or an attribute of the first match, or of all.
type RecipeField struct {
	Name, Selector, Attr string
	All                  bool
}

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

type rowField struct {
	Steps []selector.Step `json:"steps"`
	Attr  string          `json:"attr"`
	All   bool            `json:"all"`
}

type row struct {
	Node, Top int
	Values    []any
}

// extractor reads a list view by view.
type extractor struct {
	Extraction
	page       *Page
	recipe     Recipe
	rows, next []selector.Step
	fields     []rowField
	matched    []bool
	// seen holds each row that was taken, by its element and by its place; views holds each view's fingerprint.
	seen  map[string]bool
	views map[[sha256.Size]byte]bool
	// taken holds the fingerprints of Rows.
	taken []string
	// troubled says that a request has failed or hung since the last new row, so the list may not have ended.
	troubled bool
	// refused says that the site has answered one with an error. Rows that were fetched earlier may still follow.
	refused bool
}

// Check reports what is wrong with a recipe, before any page is read.
func (r Recipe) Check() error {
	_, err := newExtractor(nil, r)
	return err
}

func newExtractor(p *Page, r Recipe) (x *extractor, err error) {
	x = &extractor{page: p, recipe: r, matched: make([]bool, len(r.Fields)), seen: map[string]bool{}, views: map[[sha256.Size]byte]bool{}}
	if r.Next != "" && r.Scroll {
		return nil, invalid("give either next or scroll, not both")
	}
	if x.rows, err = parseSelector(r.Rows); err != nil {
		return nil, err
	}
	if x.next, err = parseSelector(r.Next); err != nil {
		return nil, err
	}
	for i, f := range r.Fields {
		if slices.ContainsFunc(r.Fields[:i], func(other RecipeField) bool { return other.Name == f.Name }) {
			return nil, invalid("two fields are named %q. Give each its own name", f.Name)
		}
		steps, err := parseSelector(f.Selector)
		if err != nil {
			return nil, err
		}
		x.fields = append(x.fields, rowField{steps, f.Attr, f.All})
	}
	return x, nil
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
	if err = x.run(ctx); err != nil && (x.Pages == 0 || ctx.Err() != nil) {
		return Extraction{}, AsError(err, map[bool]Outcome{true: NotStarted, false: Partial}[x.Pages == 0])
	}
	if err != nil {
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
		wait := map[bool]time.Duration{true: 0, false: moreRowsWait}[x.recipe.Scroll && advanced]
		if err == nil {
			fresh, err = x.awaitRows(ctx, wait)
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

func (x *extractor) awaitRows(ctx context.Context, wait time.Duration) (fresh bool, err error) {
	err = retry(ctx, wait, []string{"unmet"}, func() error {
		if fresh, err = x.take(ctx); err == nil && !fresh && x.Stopped == "" {
			return Errorf("unmet", "")
		}
		return err
	})
	if hasCode(err, "unmet") {
		return false, nil
	}
	return fresh, err
}

// take adds the rows on show that have not been taken, and says whether there were any.
func (x *extractor) take(ctx context.Context) (fresh bool, err error) {
	var rows []row
	var doc *document
	err = x.page.read(ctx, x.recipe.FrameID, func(d *document) error {
		doc = d
		return d.run(ctx, &rows, "readRows", x.rows, x.fields, 2*x.recipe.MaxRows+1000)
	})
	if err != nil || len(rows) == 0 {
		return false, err
	}
	if x.recipe.Scroll {
		// A virtual list reuses its elements in any order.
		slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.Top, b.Top) })
	}
	contents := make([]string, len(rows))
	for i, r := range rows {
		encoded, _ := json.Marshal(r.Values)
		contents[i] = fmt.Sprintf("%x", sha256.Sum256(encoded))[:24]
	}
	view := sha256.Sum256(fmt.Append(nil, contents))
	if x.views[view] && !x.recipe.Scroll {
		return false, nil
	}
	x.views[view] = true
	// A view that begins with all the rows so far is a longer list, even if it was drawn anew.
	skip, known := 0, map[string]bool{}
	if len(contents) > len(x.taken) && slices.Equal(contents[:len(x.taken)], x.taken) {
		skip = len(x.taken)
	}
	for i, r := range rows {
		byElement, byPlace := fmt.Sprint(doc.loaderID, " ", r.Node, contents[i]), fmt.Sprint(r.Top, contents[i])
		if i >= skip && (!x.recipe.Scroll || (!x.seen[byElement] && !x.seen[byPlace])) {
			switch {
			case !fresh && x.Pages >= x.recipe.MaxPages && x.recipe.Scroll:
				x.Stopped = "maxPages"
			case len(x.Rows) >= x.recipe.MaxRows:
				x.Stopped = "maxRows"
			}
			if x.Stopped != "" {
				break
			}
			fresh = true
			x.add(r, contents[i])
		}
		known[byElement], known[byPlace] = true, true
	}
	maps.Copy(x.seen, known)
	return fresh, nil
}

func (x *extractor) add(r row, content string) {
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
	x.Rows, x.taken = append(x.Rows, record), append(x.taken, content)
}
