// Package expect holds the checks that tests of every package share. It imports nothing of the project, so that the
// packages which browsertest builds on can use it too.
package expect

import (
	"os"
	"path/filepath"
	"strings"
)

// T is the part of testing.TB that a property test has too.
type T interface {
	Helper()
	Errorf(format string, args ...any)
	Fatal(args ...any)
}

// NoError ends the test on an error.
func NoError(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Error fails the test unless err has part in its message.
func Error(t T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("error = %v, want one with %q", err, part)
	}
}

// Contains fails the test unless text has each of the parts.
func Contains(t T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.3000s", part, text)
		}
	}
}

// Lacks fails the test if text has any of the parts.
func Lacks(t T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in %.3000s", part, text)
		}
	}
}

// Read returns a file's text.
func Read(t T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	NoError(t, err)
	return string(data)
}

// Write writes a file, and makes its folders.
func Write(t T, path, text string) {
	t.Helper()
	NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	NoError(t, os.WriteFile(path, []byte(text), 0o644))
}

// WriteProgram writes a file that can be run.
func WriteProgram(t T, path, text string) {
	t.Helper()
	Write(t, path, text)
	NoError(t, os.Chmod(path, 0o755))
}
