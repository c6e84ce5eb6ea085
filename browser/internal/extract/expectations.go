package extract

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/selector"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wait"
)

const (
	// signWait is how long the selector of WaitFor gets to show.
	signWait = 15 * time.Second
	// minRowsWait is how long a list on one page gets to grow to MinRows.
	minRowsWait = 5 * time.Second
	// maxWaitMilliseconds bounds a WaitFor that is a number.
	maxWaitMilliseconds = 120_000
)

// waitTime returns WaitFor as a time, if it is a number. No selector is one.
func (r Recipe) waitTime() (_ time.Duration, isTime bool) {
	milliseconds, err := strconv.ParseInt(r.WaitFor, 10, 32)
	return time.Duration(milliseconds) * time.Millisecond, err == nil
}

func (r Recipe) checkWaitFor() error {
	limit, isTime := r.waitTime()
	if !isTime {
		_, err := selector.ParseArgument(r.WaitFor)
		return err
	}
	if limit < 0 || limit.Milliseconds() > maxWaitMilliseconds {
		return fault.Invalidf("waitFor takes a selector, or up to %d milliseconds", maxWaitMilliseconds)
	}
	return nil
}

// patience is how long the recipe lets a page take, or 0 if it says nothing of that.
func (r Recipe) patience() time.Duration {
	limit, isTime := r.waitTime()
	switch {
	case isTime:
		return limit
	case r.WaitFor != "":
		return signWait
	}
	return 0
}

func (r Recipe) firstRowWait() time.Duration {
	// This is 0 for a selector, which has had its own wait.
	limit, _ := r.waitTime()
	if r.MinRows > 0 {
		limit = max(limit, minRowsWait)
	}
	return max(limit, drawWait)
}

// awaitSign waits until the selector of WaitFor is visible.
func (x *extractor) awaitSign(ctx context.Context) error {
	sign := x.recipe.WaitFor
	if _, isTime := x.recipe.waitTime(); isTime || sign == "" {
		return nil
	}
	shown := false
	err := wait.Poll(ctx, signWait, func() (bool, error) {
		var err error
		shown, err = x.page.Shows(ctx, sign)
		return shown, err
	})
	if err != nil || shown {
		return err
	}
	return fault.Errorf(fault.Timeout, "waitFor: %s did not appear within %v. Check the selector", sign, signWait)
}

// AwaitList repeats look until that finds a list, for as long as a recipe with that WaitFor gives its first row.
func AwaitList(ctx context.Context, page Page, waitFor string, look func() (found bool, err error)) error {
	x, err := newExtractor(page, Recipe{WaitFor: waitFor})
	if err != nil {
		return err
	}
	if err := x.awaitSign(ctx); err != nil {
		return err
	}
	return wait.Poll(ctx, x.recipe.firstRowWait(), look)
}

// takeFirstRows takes the first view. Where that is the whole list, it gives it time to grow to MinRows.
func (x *extractor) takeFirstRows(ctx context.Context) error {
	if x.recipe.MinRows > 0 && !x.recipe.Scroll && x.selectors.next == nil {
		err := wait.Poll(ctx, x.recipe.firstRowWait(), func() (bool, error) {
			view, err := x.readView(ctx)
			return len(view.Rows) >= x.recipe.MinRows, err
		})
		if err != nil {
			return err
		}
	}
	_, err := x.takeRows(ctx)
	return err
}

// checkExpectations adds to Stopped where the rows fall short of MinRows or of a required field.
func (x *extractor) checkExpectations() {
	reasons := []string{x.Stopped}
	if len(x.Rows) < x.recipe.MinRows {
		reasons = append(reasons, fmt.Sprintf("minRows is %d, but the list has %d", x.recipe.MinRows, len(x.Rows)))
	}
	for _, field := range x.recipe.Fields {
		if !field.Required {
			continue
		}
		if missing := x.rowsWithout(field.Name); missing > 0 {
			const format = "the required field %q has no value in %d of %d rows"
			reasons = append(reasons, fmt.Sprintf(format, field.Name, missing, len(x.Rows)))
		}
	}
	x.Stopped = strings.Join(slices.DeleteFunc(reasons, func(reason string) bool { return reason == "" }), "; ")
}

func (x *extractor) rowsWithout(field string) int {
	count := 0
	for _, row := range x.Rows {
		if !hasText(row[field]) {
			count++
		}
	}
	return count
}

// hasText says whether one value of an extracted row holds any text.
func hasText(value any) bool {
	if list, isList := value.([]string); isList {
		return slices.ContainsFunc(list, func(item string) bool { return item != "" })
	}
	if numbers, isList := value.([]any); isList {
		return slices.ContainsFunc(numbers, hasText)
	}
	return !isEmpty(value)
}

// HasText says whether any row has any text in any field.
func (e Extraction) HasText() bool {
	for _, row := range e.Rows {
		for _, value := range row {
			if hasText(value) {
				return true
			}
		}
	}
	return false
}
