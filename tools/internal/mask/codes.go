package mask

import (
	"slices"
	"strings"
	"sync"
)

// maxCodes bounds the codes that are remembered. Older ones have long expired.
const maxCodes = 64

// Codes holds the one-time codes that were made from a key, which no masker can know in advance. It is safe for
// concurrent use.
type Codes struct {
	mu     sync.Mutex
	recent []string
}

// Add has a code hidden from here on.
func (c *Codes) Add(code string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.recent, code) {
		c.recent = append(c.recent[max(0, len(c.recent)+1-maxCodes):], code)
	}
}

// replace hides each code, whole and in the two halves in which pages show one.
func (c *Codes) replace(text, label string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, code := range c.recent {
		half := len(code) / 2
		for _, gap := range []string{"", " ", "-"} {
			text = strings.ReplaceAll(text, code[:half]+gap+code[half:], label)
		}
	}
	return text
}
