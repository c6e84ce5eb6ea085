package crawl

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
)

// record is one line of the output. It is a stored format: users' programs read
// it, and so do later versions when they resume.
type record struct {
	URL string `json:"url"` // as it was given
	// These three are there whenever the site answered.
	FinalURL *string `json:"finalUrl,omitempty"`
	Status   *int    `json:"status,omitempty"`
	Title    *string `json:"title,omitempty"`

	Content any `json:"content,omitempty"`
	Rows    any `json:"rows,omitempty"`
	// Captured holds the answers to the page's own requests that the recipe asked for.
	Captured json.RawMessage `json:"captured,omitempty"`
	// Warnings tell of values in Rows that could not be read, and are null.
	Warnings []string `json:"warnings,omitempty"`
	// Consent tells what became of the page's consent banner. It is no part of Hash.
	Consent json.RawMessage `json:"consent,omitempty"`
	// Stopped says why Content or Rows may not be all there is.
	Stopped string `json:"stopped,omitempty"`
	// These name the selectors of the recipe that matched nothing on this page.
	UnmatchedFields  []string `json:"unmatchedFields,omitempty"`
	NextUnmatched    bool     `json:"nextUnmatched,omitempty"`
	RowsUnmatched    bool     `json:"rowsUnmatched,omitempty"`
	CaptureUnmatched bool     `json:"captureUnmatched,omitempty"`
	// EmptyList stands for Rows that were left out and had no row, which proves no selector right.
	EmptyList bool `json:"emptyList,omitempty"`
	// Skipped says why a link that was followed has neither content nor an error.
	Skipped string `json:"skipped,omitempty"`

	Error     string `json:"error,omitempty"`
	Code      code   `json:"code,omitempty"`
	Challenge string `json:"challenge,omitempty"`
	// Retry marks a failure that may pass. The next run replaces the record.
	Retry bool `json:"retry,omitempty"`

	// With Follow only. Found holds the links first seen on this page: being in
	// the same line, the frontier can't fall out of step with the records.
	Depth        *int     `json:"depth,omitempty"`
	Found        []string `json:"found,omitempty"`
	SkippedLinks []string `json:"skippedLinks,omitempty"`

	Settings string `json:"settings,omitempty"`

	FetchedAt string `json:"fetchedAt,omitempty"`
	// Hash stands for Content, Rows and Captured, also where those are left out.
	Hash string `json:"hash,omitempty"`
	// Canonical is set if the page names another as its own. DuplicateOf is the page whose record has the same data.
	Canonical   string `json:"canonical,omitempty"`
	DuplicateOf string `json:"duplicateOf,omitempty"`
	// LinksOnly marks a start page that is not included.
	LinksOnly bool `json:"linksOnly,omitempty"`

	// With ChangedSince only. LastHash is the Hash from before, for a page that could not be read this time.
	Change       change `json:"change,omitempty"`
	LastHash     string `json:"lastHash,omitempty"`
	ComparedWith string `json:"comparedWith,omitempty"`
	// Unchecked marks an old page that a limit kept the run from.
	Unchecked bool `json:"unchecked,omitempty"`
}

// code is the kind of a failure.
type code string

const (
	codeFetch     code = "fetch_failed"
	codeHTTP      code = "http_error"
	codeChallenge code = "challenge"
	codeRobots    code = "robots_disallowed"
	codeHost      code = "host_not_allowed"
	// codeIncomplete is the one failure whose record has data: what there was of it.
	codeIncomplete code = "incomplete"
	codeSignIn     code = "sign_in_required"
)

const maxRecordBytes = 256 << 20

// timeLayout is RFC 3339 with a fixed length, so that times in UTC sort as text.
const timeLayout = "2006-01-02T15:04:05.000Z07:00"

func failedRecord(j *job, c code, message string) record {
	return record{URL: j.given, Code: c, Error: message}
}

func pageRecord(j *job, p Page) record {
	rec := record{URL: j.given, FinalURL: &p.FinalURL, Status: &p.Status, Title: &p.Title, Consent: p.Consent}
	switch {
	case p.Challenge != "":
		rec.Code = codeChallenge
		rec.Challenge = p.Challenge
		rec.Error = fmt.Sprintf("the site showed a challenge (%s) in place of the page", p.Challenge)
	case p.Status >= http.StatusBadRequest:
		rec.Code = codeHTTP
		rec.Error = describeStatus(p.Status)
	case p.NotAPage != "" && j.depth > 0:
		rec.Skipped = p.NotAPage
	case p.NotAPage != "":
		rec.Code = codeFetch
		rec.Error = "the address gives " + p.NotAPage + ", not a page"
	default:
		rec.takeData(p)
	}
	return rec
}

func (r *record) takeData(p Page) {
	r.Content = p.Content
	r.Rows = p.Rows
	r.Captured = p.Captured
	r.Warnings = p.Warnings
	r.Stopped = p.Stopped
	r.UnmatchedFields = p.UnmatchedFields
	r.NextUnmatched = p.NextUnmatched
	r.RowsUnmatched = p.RowsUnmatched
	r.CaptureUnmatched = p.CaptureUnmatched
	if p.Incomplete != "" {
		r.Code = codeIncomplete
		r.Error = p.Incomplete
	}
}

// omitsData says whether the record's data is that of another record, in this output or an older one.
func (r record) omitsData() bool { return r.DuplicateOf != "" || r.Change == changeSame }

// omitData leaves out the data that another record holds.
func (r *record) omitData() {
	rows := reflect.ValueOf(r.Rows)
	r.EmptyList = rows.Kind() == reflect.Slice && rows.Len() == 0 && !r.RowsUnmatched
	r.Content, r.Rows, r.Captured = nil, nil, nil
}

// asSpoiled makes a success a failure, which has no change.
func (r *record) asSpoiled(c code, reason string) {
	if r.Change == changeSame {
		r.LastHash = r.Hash
	}
	r.Code, r.Error, r.Change = c, reason, ""
}

// wasRead says whether the record is of a page whose links count.
func (r record) wasRead() bool {
	return r.FinalURL != nil && r.Change != changeGone && (r.Code == "" || r.Code == codeIncomplete)
}

// isWhole says whether the record has the fields of a success, of a skipped link or of a failure.
func (r record) isWhole() bool {
	if r.Error != "" || r.Code != "" {
		return r.Error != "" && r.Code != ""
	}
	return r.Skipped != "" || (r.FinalURL != nil && r.Status != nil && r.Title != nil)
}

func describeStatus(status int) string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))
}
