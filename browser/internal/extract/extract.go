package extract

import (
	"context"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wait"
)

const (
	// moreRowsWait is how long a list gets to show new rows after the page has settled.
	moreRowsWait = time.Second
	// drawWait is how long a page gets to draw its next control, or to turn its placeholders into rows.
	drawWait = 2 * time.Second
)

// The reasons for which the reading stops before the list has ended.
const (
	maxPagesReached = "maxPages"
	maxRowsReached  = "maxRows"
	looped          = "loop: next led to rows that were read already, or to none"
	requestFailed   = "a request for more rows failed or got no answer"
)

// Extraction is the rows that a recipe found.
type Extraction struct {
	Rows  []map[string]any `json:"rows"`
	Pages int              `json:"pages"`
	// Complete says that the list ended. Otherwise Stopped says what ended the reading.
	Complete        bool     `json:"complete"`
	Stopped         string   `json:"stopped,omitempty"`
	UnmatchedFields []string `json:"unmatchedFields,omitempty"`
	// Warnings tell of the texts in which a field's regex or number found no value.
	Warnings []string `json:"warnings,omitempty"`
	// NextUnmatched says that the first page had no usable next control: it is the only one, or the selector is wrong.
	NextUnmatched bool `json:"nextUnmatched,omitempty"`
	// NextDisabled says that NextUnmatched is no fault of the selector: the control is there, but can't be used.
	NextDisabled bool `json:"-"`
}

// extractor reads a list view by view.
type extractor struct {
	Extraction
	page      Page
	recipe    Recipe
	selectors selectors
	memory    rowMemory
	// matched says, for each field, whether any row has had it.
	matched []bool
	// blanks holds the positions of the blank rows in the latest view.
	blanks []int
	// noPlaceholders says that what looked like placeholders has stayed, so such rows are not waited for again.
	noPlaceholders bool
	// decimalMark is that of the rows' language, or "".
	decimalMark string
}

func newExtractor(page Page, recipe Recipe) (*extractor, error) {
	parsed, err := recipe.parse()
	if err != nil {
		return nil, err
	}
	return &extractor{
		Extraction: Extraction{Rows: []map[string]any{}},
		page:       page,
		recipe:     recipe,
		selectors:  parsed,
		memory:     newRowMemory(recipe.Scroll),
		matched:    make([]bool, len(recipe.Fields)),
	}, nil
}

// Run reads rows, and follows the next control or scrolls until the list or a limit ends. A failure after the
// first page keeps the rows so far and is reported in Stopped.
func Run(ctx context.Context, page Page, recipe Recipe) (Extraction, error) {
	x, err := newExtractor(page, recipe)
	if err != nil {
		return Extraction{}, err
	}
	err = x.goToStart(ctx)
	if recipe.MayBeEmpty && fault.HasCode(err, fault.NotFound) {
		return Extraction{Rows: x.Rows, Pages: 1, Complete: true}, nil
	}
	if err != nil {
		return Extraction{}, err
	}
	if err := x.takeFirstRows(ctx); err != nil {
		return Extraction{}, fault.From(err, fault.NotStarted)
	}
	x.Pages = 1
	if err := x.readOn(ctx); err != nil {
		failure := fault.From(err, fault.Partial)
		if ctx.Err() != nil {
			return Extraction{}, failure
		}
		x.Stopped = failure.Message
	}
	return x.conclude(), nil
}

// conclude gives the rows their final values, and judges them.
func (x *extractor) conclude() Extraction {
	x.convertValues()
	x.checkExpectations()
	x.Complete = x.Stopped == ""
	for i, field := range x.recipe.Fields {
		if !x.matched[i] {
			x.UnmatchedFields = append(x.UnmatchedFields, field.Name)
		}
	}
	return x.Extraction
}

// goToStart waits for the first row, and takes a list that scrolls to its top.
func (x *extractor) goToStart(ctx context.Context) error {
	if err := x.awaitSign(ctx); err != nil {
		return err
	}
	if err := x.page.AwaitMatch(ctx, x.recipe.Rows, x.recipe.firstRowWait()); err != nil {
		return err
	}
	if !x.recipe.Scroll {
		return nil
	}
	_, _, err := x.page.Scroll(ctx, x.selectors.rows, true, nil)
	return err
}

// readOn reads what follows the first view.
func (x *extractor) readOn(ctx context.Context) error {
	switch {
	case x.recipe.Scroll:
		return x.scrollOn(ctx)
	case x.selectors.next != nil:
		return x.turnPages(ctx)
	}
	return nil
}

func (x *extractor) askForMore() error {
	if x.recipe.BeforeMore == nil {
		return nil
	}
	return x.recipe.BeforeMore()
}

// awaitRows takes new rows as soon as there are any, for up to limit, and counts them as a page.
func (x *extractor) awaitRows(ctx context.Context, limit time.Duration) (gained bool, err error) {
	err = wait.Poll(ctx, limit, func() (bool, error) {
		var err error
		gained, err = x.takeRows(ctx)
		return gained || x.Stopped != "", err
	})
	if gained {
		x.Pages++
		x.page.ReportProgress(ctx, len(x.Rows), x.Pages)
	}
	return gained, err
}

// readView reads the rows on show. Past the first page, it gives placeholders time to turn into rows.
func (x *extractor) readView(ctx context.Context) (View, error) {
	var view View
	var loading bool
	err := wait.Poll(ctx, drawWait, func() (bool, error) {
		var err error
		view, err = x.page.ReadRows(ctx, x.selectors.rows, x.selectors.fields, 2*x.recipe.MaxRows+1000)
		loading = x.Pages > 0 && !x.noPlaceholders && hasPlaceholders(view.Rows, x.recipe.Scroll)
		return !loading, err
	})
	if err != nil {
		return View{}, err
	}
	if loading {
		x.noPlaceholders = true
	}
	x.blanks = nil
	for _, row := range view.Rows {
		if row.isBlank() {
			x.blanks = append(x.blanks, row.Top)
		}
	}
	return view, nil
}

// takeRows adds the rows on show that have not been taken, and says whether there were any.
func (x *extractor) takeRows(ctx context.Context) (gained bool, err error) {
	view, err := x.readView(ctx)
	if err != nil {
		return false, err
	}
	for _, row := range x.memory.news(view.Document, view.Rows) {
		switch {
		case row.at < len(x.Rows):
			x.update(x.Rows[row.at], row.Row)
		case x.recipe.Scroll && x.Pages >= x.recipe.MaxPages:
			x.Stopped = maxPagesReached
		case row.at >= x.recipe.MaxRows:
			x.Stopped = maxRowsReached
		default:
			x.Rows = append(x.Rows, x.record(row.Row))
			gained = true
		}
	}
	return gained, nil
}

// update gives a record its row's new values. It keeps those that the row has lost, since a feed may empty the rows
// that are far off screen.
func (x *extractor) update(record map[string]any, row Row) {
	latest := x.record(row)
	for i, field := range x.recipe.Fields {
		if !isEmpty(row.Values[i]) {
			record[field.Name] = latest[field.Name]
		}
	}
}

// record names a row's values, and notes which fields have matched.
func (x *extractor) record(row Row) map[string]any {
	x.decimalMark = row.DecimalMark
	record := map[string]any{}
	for i, field := range x.recipe.Fields {
		value := row.Values[i]
		matched := value != nil
		if list, isList := value.([]any); isList {
			value = texts(list)
			matched = len(list) > 0
		}
		record[field.Name] = value
		if matched {
			x.matched[i] = true
		}
	}
	return record
}

func texts(list []any) []string {
	converted := make([]string, len(list))
	for i, item := range list {
		converted[i], _ = item.(string)
	}
	return converted
}
