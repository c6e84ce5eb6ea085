package main

import (
	"os"
	"testing"
)

func TestANameThatOneSystemLacksFailsOnlyThere(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, source := range map[string]string{
		"go.mod":          "module sample\n",
		"sample.go":       "package sample\n\nfunc Separator() string { return separator }\n",
		"path_darwin.go":  "package sample\n\nconst separator = \"/\"\n",
		"path_windows.go": "package sample\n",
	} {
		if err := os.WriteFile(name, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := check("darwin", []string{"."}); err != nil {
		t.Errorf("macOS has the name: %v", err)
	}
	if err := check("windows", []string{"."}); err == nil {
		t.Error("Windows lacks the name, but passed")
	}
}
