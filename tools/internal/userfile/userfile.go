// Package userfile reads the files that people write by hand, and writes the files that they keep.
package userfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
)

const maxSize = 32 << 20

// Read reads a text file that a person may have saved with a byte-order mark.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, maxSize+1))
	if len(data) > maxSize {
		return nil, fmt.Errorf("%s is over the limit of %d MiB. Check the path", path, maxSize>>20)
	}
	return data, err
}

// WriteJSON replaces a file atomically with indented JSON, for its owner alone.
func WriteJSON(path string, value json.RawMessage) error {
	var text bytes.Buffer
	if err := json.Indent(&text, value, "", "  "); err != nil {
		return err
	}
	text.WriteByte('\n')
	return Write(path, &text)
}

// Write replaces a file atomically, for its owner alone.
func Write(path string, content io.Reader) error {
	if err := atomic.WriteFile(path, content); err != nil {
		return err
	}
	// The new file has the mode of the one that it replaced, which may be wider.
	return os.Chmod(path, 0o600)
}

// SaveNew writes a file for its owner alone and returns its path. It never replaces one: a name that is taken gets
// a number.
func SaveNew(path string, write func(io.Writer) error) (string, error) {
	file, err := guard.UniqueFile(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return "", err
	}
	writeErr := write(file)
	closeErr := file.Close()
	if writeErr != nil || closeErr != nil {
		removeErr := os.Remove(file.Name())
		return "", errors.Join(writeErr, closeErr, removeErr)
	}
	return file.Name(), nil
}

// SaveNewBytes is SaveNew for content that is whole already.
func SaveNewBytes(path string, content []byte) (string, error) {
	return SaveNew(path, func(file io.Writer) error {
		_, err := file.Write(content)
		return err
	})
}
