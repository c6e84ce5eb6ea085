package crawl

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

// format is one way to keep records in a file.
type format interface {
	name() string
	// header is what a file starts with.
	header() []byte
	encode(record) ([]byte, error)
	// withFailure adds an error to the encoded record of a success, and keeps its data.
	withFailure(encoded []byte, c code, reason string) ([]byte, error)
	// scan passes on each whole record with its place in the file. It returns where the whole records end: what follows
	// was torn by a kill.
	scan(file io.Reader, each func(record, span) error) (end int64, _ error)
}

// span is a range of a file's bytes.
type span struct{ start, end int64 }

// outputFile is the sink that appends each record to a locked file.
type outputFile struct {
	path   string
	format format
	file   *os.File
	locks  []*flock.Flock
	// wholeEnd is where the whole records of earlier runs end.
	wholeEnd int64
	broken   error // after a failed write, another would bury a torn record
}

// openOutput locks the output and returns its records' outcomes by page id. It leaves an existing file as it is.
func openOutput(options *Options) (*outputFile, map[string]outcome, error) {
	o := &outputFile{path: options.Output}
	if info, err := os.Stat(o.path); err == nil && !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("the output %q is not a regular file; give one, as in --output out.jsonl", o.path)
	}
	err := os.MkdirAll(filepath.Dir(o.path), 0o700)
	if err == nil {
		err = o.open()
	}
	if err != nil {
		return nil, nil, fmt.Errorf("the output can't be opened; choose another --output: %w", err)
	}
	if err := o.takeLock(o.path); err != nil {
		o.file.Close()
		return nil, nil, err
	}
	o.format = o.chooseFormat(options.Shape)
	earlier, err := o.readEarlier(options)
	if err != nil {
		return nil, nil, errors.Join(err, o.close())
	}
	return o, earlier, nil
}

func (o *outputFile) open() (err error) {
	o.file, err = os.OpenFile(o.path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	return err
}

func (o *outputFile) takeLock(name string) error {
	if runtime.GOOS == "windows" {
		if len(o.locks) > 0 {
			return nil
		}
		name += ".lock" // there, a lock on the file itself would bar our own writes
	}
	lock := flock.New(name)
	locked, err := lock.TryLock()
	if err != nil {
		return fmt.Errorf("the output %q can't be locked; put it on a local disk: %w", o.path, err)
	}
	if !locked {
		return fmt.Errorf("another run is writing to %q; wait for it to end, or choose another --output", o.path)
	}
	o.locks = append(o.locks, lock)
	return nil
}

func (o *outputFile) from(offset int64) io.Reader {
	return io.NewSectionReader(o.file, offset, math.MaxInt64-offset)
}

// chooseFormat goes by what the file holds, and by its name only if that tells nothing.
func (o *outputFile) chooseFormat(shape Shape) format {
	// A file that can't be read fails in the scan.
	firstLine, _ := bufio.NewReaderSize(o.from(0), 64<<10).ReadSlice('\n')
	firstLine = bytes.TrimSpace(firstLine)
	extension := strings.ToLower(filepath.Ext(o.path))
	isJSON := bytes.HasPrefix(firstLine, []byte("{"))
	switch {
	case isJSON && extension == ".csv":
		slog.Warn("The output holds JSON lines, so it goes on as such. A new .csv file gets CSV.", "output", o.path)
	case isJSON:
	case extension == ".csv", bytes.HasSuffix(firstLine, []byte(","+stateColumn)):
		return newCSVFormat(shape).fitted(firstLine)
	case slices.Contains([]string{".tsv", ".xls", ".xlsx", ".ods", ".parquet", ".xml", ".json"}, extension):
		slog.Warn("The output gets JSON lines, whatever its name says. A name that ends in .csv gets CSV.",
			"output", o.path)
	}
	return jsonLines{}
}

// readEarlier sets KeepDuplicates for an output that was begun by a version which gave each spelling a record.
func (o *outputFile) readEarlier(options *Options) (map[string]outcome, error) {
	earlier := map[string]outcome{}
	var err error
	o.wholeEnd, err = o.format.scan(o.from(0), func(rec record, place span) error {
		j, err := newJob(rec.URL)
		if err != nil {
			return fmt.Errorf("the one for %.80q is not a record of scrape", rec.URL)
		}
		if options.Follow && rec.Depth == nil {
			return errors.New("it was written without --follow, so it lacks its pages' links")
		}
		if len(earlier) == 0 && rec.FetchedAt == "" && !rec.isUnreached() {
			options.KeepDuplicates = true
		}
		id := options.pageID(j.url)
		recorded := rec.outcome(id)
		recorded.place = place
		earlier[id] = recorded
		return nil
	})
	if err != nil {
		return nil, o.refused(err)
	}
	return earlier, nil
}

func (o *outputFile) refused(why error) error {
	return fmt.Errorf("%q can't be resumed, and was left as it is: %w. Choose another --output", o.path, why)
}

// prepare removes a torn last record and those that are to be replaced, and readies the file for more.
func (o *outputFile) prepare(replaced []span) error {
	info, err := o.file.Stat()
	if err != nil {
		return o.failed(err)
	}
	if info.Size() > o.wholeEnd {
		if err := os.Truncate(o.path, o.wholeEnd); err != nil {
			return o.failed(err)
		}
	}
	if err := o.endLastLine(); err != nil {
		return err
	}
	if len(replaced) == 0 {
		return nil
	}
	for i := range replaced {
		if replaced[i].end == o.wholeEnd {
			// A line break that endLastLine has added goes with the last record.
			replaced[i].end = math.MaxInt64
		}
	}
	return o.failed(o.rewrite(replaced, func([]byte) ([]byte, error) { return nil, nil }))
}

// endLastLine starts an empty file with its header, and adds the line break that another may have lost.
func (o *outputFile) endLastLine() error {
	if o.wholeEnd == 0 {
		return o.append(o.format.header())
	}
	var last [1]byte
	if _, err := o.file.ReadAt(last[:], o.wholeEnd-1); err != nil || last[0] == '\n' {
		return o.failed(err)
	}
	return o.append([]byte("\n"))
}

func (o *outputFile) write(rec record) error {
	encoded, err := o.format.encode(rec)
	if err == nil && len(encoded) > maxRecordBytes {
		err = fmt.Errorf("it is larger than %d MB", maxRecordBytes>>20)
	}
	if err != nil {
		return unstorableError{format: o.format.name(), cause: err}
	}
	return o.append(encoded)
}

// append writes a record at once, so that a kill can tear only the file's last.
func (o *outputFile) append(encoded []byte) error {
	if o.broken == nil {
		_, err := o.file.Write(encoded)
		o.broken = o.failed(err)
	}
	return o.broken
}

func (o *outputFile) close() error {
	syncErr := o.file.Sync()
	closeErr := o.file.Close()
	errs := []error{syncErr, closeErr}
	for _, lock := range o.locks {
		errs = append(errs, lock.Close())
	}
	return o.failed(errors.Join(errs...))
}

func (o *outputFile) failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("writing to %q failed; check the disk's free space, then run again to carry on: %w", o.path, err)
}
