package crawl

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// unknownHash stands for the hash of data that a file does not hold in full. It equals no real one.
const unknownHash = "unknown"

// previous is what an older output says of the pages that there were. A nil one knows of none.
type previous struct {
	// digest names the file's content, so that an output is compared with one file throughout.
	digest    string
	pages     map[string]oldPage // by id
	originals map[string]string  // by the id of a duplicate
	settings  string
	// hasOtherShards says that the file has start URLs of another shard than this run's.
	hasOtherShards bool
}

type oldPage struct {
	url, hash string
	depth     int32
	hadLinks  bool
}

func (p *previous) originalOf(id string) string {
	if p == nil {
		return ""
	}
	return p.originals[id]
}

func (p *previous) name() string {
	if p == nil {
		return ""
	}
	return p.digest
}

// readPrevious reads o.ChangedSince, or returns nil if there is none.
func readPrevious(o *Options) (*previous, error) {
	if o.ChangedSince == "" {
		return nil, nil
	}
	if isSameFile(o.ChangedSince, o.Output) {
		return nil, errors.New("--changed-since and --output are the same file, which a run would only resume. " +
			"Rename the old output, or give each run an output of its own")
	}
	file, err := os.Open(o.ChangedSince)
	if err != nil {
		return nil, fmt.Errorf("--changed-since can't be read; on a first run, give an empty file: %w", err)
	}
	defer file.Close()
	p := &previous{pages: map[string]oldPage{}, originals: map[string]string{}}
	digest := sha256.New()
	text := transform.NewReader(io.TeeReader(file, digest), unicode.BOMOverride(transform.Nop))
	if err := scanOutput(text, func(rec record, _ span) error { return p.add(o, rec) }); err != nil {
		return nil, fmt.Errorf("--changed-since takes an output of scrape, as it was written. In %q, %w",
			o.ChangedSince, err)
	}
	p.digest = fmt.Sprintf("%x", digest.Sum(nil)[:4])
	if p.settings != "" && o.Shape.Settings != "" && p.settings != o.Shape.Settings {
		slog.Warn("--changed-since was written with another recipe or format, so its pages may all count as changed.",
			"then", p.settings, "now", o.Shape.Settings)
	}
	return p, nil
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || (errA == nil && errB == nil && os.SameFile(infoA, infoB))
}

// scanOutput passes on the records of an output in either format, whatever its recipe. Those of JSON lines come with
// their data.
func scanOutput(file io.Reader, each func(record, span) error) error {
	text := bufio.NewReader(file)
	// A file that can't be read fails in the scan.
	start, _ := text.Peek(text.Size())
	start = bytes.TrimSpace(start)
	if len(start) == 0 || start[0] == '{' {
		_, err := jsonLines{keepsData: true}.scan(text, each)
		return err
	}
	columns, err := csv.NewReader(bytes.NewReader(start)).Read()
	if err != nil || columns[len(columns)-1] != stateColumn {
		return notARecordError(1)
	}
	_, err = csvFormat{columns: columns}.scan(text, each)
	return err
}

func (p *previous) add(o *Options, rec record) error {
	j, err := newJob(rec.URL)
	if err != nil {
		return fmt.Errorf("the one for %.80q is not a record of scrape", rec.URL)
	}
	page := oldPage{url: rec.URL, hadLinks: len(rec.Found) > 0}
	if rec.Depth != nil {
		page.depth = int32(*rec.Depth)
	}
	p.settings = cmp.Or(rec.Settings, p.settings)
	p.hasOtherShards = p.hasOtherShards || (rec.Change != changeGone && page.depth == 0 && !o.Shard.owns(j.url))
	page.hash, err = rec.knownHash()
	id := o.pageID(j.url)
	if page.hash != "" || rec.LinksOnly {
		if id == page.url {
			id = page.url // One copy of the text serves both.
		}
		p.pages[id] = page
	}
	if rec.DuplicateOf != "" {
		p.originals[id] = rec.DuplicateOf
	}
	return err
}

// knownHash returns the hash of the page when it was last read whole, or "" if it never was or is gone.
func (r record) knownHash() (string, error) {
	_, isNoteOnly := r.Rows.(*storedRows)
	switch {
	case r.Change == changeGone:
		return "", nil
	case r.Code != "" || r.Skipped != "":
		return r.LastHash, nil
	case r.Hash != "":
		return r.Hash, nil
	case !isNoteOnly:
		return r.dataHash()
	}
	return unknownHash, nil
}
