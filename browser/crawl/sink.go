package crawl

import (
	"cmp"
	"fmt"
	"reflect"
	"unique"
)

// sink stores a run's records. Only the coordinator's goroutine calls it. Opening one also yields the outcomes that
// it holds already, by page id, from which the frontier resumes.
type sink interface {
	// write stores one record so that it outlasts a kill. An unstorableError refuses this record alone, and any other
	// error stops the run.
	write(record) error
}

// unstorableError says that a record does not fit the sink's format. Nothing of it was stored.
type unstorableError struct {
	format string
	cause  error
}

func (e unstorableError) Error() string {
	return fmt.Sprintf("the page can't be written as %s: %v", e.format, e.cause)
}

// outcome is what the summary and a rerun need to know of a record.
type outcome struct {
	code                    code
	retry, skipped, stopped bool
	hasRows, rowless        bool
	hasCaptured             bool
	unmatched               []string
	finalURL                string   // set if a redirect led elsewhere, with Follow
	found, skippedLinks     []string // the links first seen on the page

	missing, linksOnly, duplicate, unreached bool
	change                                   change
	contentKey                               uint64

	settings, comparedWith string
	// holds describes the data of a record that has no settings.
	holds string
	place span
}

func (r record) outcome(id string) outcome {
	o := outcome{
		code:         r.Code,
		retry:        r.Retry,
		skipped:      r.Skipped != "",
		stopped:      r.Stopped != "" || len(r.Warnings) > 0,
		rowless:      r.RowsUnmatched,
		hasCaptured:  len(r.Captured) > 0,
		unmatched:    r.unmatchedSelectors(),
		found:        r.Found,
		skippedLinks: r.SkippedLinks,
		missing:      r.saysMissing(),
		linksOnly:    r.LinksOnly,
		duplicate:    r.DuplicateOf != "",
		unreached:    r.isUnreached(),
		contentKey:   r.contentKey(id),
		// A million records share a few texts.
		settings:     unique.Make(r.Settings).Value(),
		comparedWith: unique.Make(r.ComparedWith).Value(),
		change:       unique.Make(r.Change).Value(),
	}
	if r.Depth != nil && r.wasRead() && *r.FinalURL != r.URL {
		o.finalURL = *r.FinalURL
	}
	if content, stored := r.Content.(*storedContent); stored {
		o.holds = content.holds
	}
	if rows, stored := r.Rows.(*storedRows); stored {
		o.holds = unique.Make(cmp.Or(rows.holds, o.holds)).Value()
		o.hasRows = rows.hasRows
	} else if rows := reflect.ValueOf(r.Rows); rows.Kind() == reflect.Slice {
		o.hasRows = rows.Len() > 0
	}
	if r.omitsData() {
		o.hasRows = !r.RowsUnmatched && !r.EmptyList
	}
	return o
}
