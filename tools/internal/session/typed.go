package session

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
)

const (
	// minTypedRun is the shortest text that is concealed. A shorter one would match all over the logs.
	minTypedRun  = 4
	maxTypedRun  = 200
	maxTypedRuns = 50
)

// Typed remembers, in memory alone, what a person has typed into pages. The pages still hold that after the
// take-over, and would carry it into the logs. A run is what goes into one field. The zero value is ready.
type Typed struct {
	mu      sync.Mutex
	runs    []string
	current []rune
	// masker is made when it is needed, and is nil after each change.
	masker *mask.Masker
}

// Add extends the current run.
func (t *Typed) Add(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	chars := []rune(text)
	t.current = append(t.current, chars[:min(len(chars), maxTypedRun-len(t.current))]...)
	t.masker = nil
}

// Erase takes the last character off the current run.
func (t *Typed) Erase() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.current = t.current[:max(len(t.current)-1, 0)]
	t.masker = nil
}

// EndRun says that the caret has moved.
func (t *Typed) EndRun() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.runs = t.allLocked()
	t.current = nil
}

func (t *Typed) allLocked() []string {
	run := strings.TrimSpace(string(t.current))
	if utf8.RuneCountInString(run) < minTypedRun || slices.Contains(t.runs, run) {
		return t.runs
	}
	all := slices.Concat(t.runs, []string{run})
	return all[max(len(all)-maxTypedRuns, 0):]
}

// Conceal hides the runs in a text, in every spelling in which a secret would be.
func (t *Typed) Conceal(text string) string {
	return t.currentMasker().Text(text)
}

func (t *Typed) currentMasker() *mask.Masker {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.masker == nil {
		var hidden []mask.Secret
		for _, run := range t.allLocked() {
			hidden = append(hidden, mask.Secret{Value: run, Label: hiddenLabel})
		}
		t.masker = mask.New(hidden)
	}
	return t.masker
}
