// Package lazy keeps the cost of rarely used values out of the server's start.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a constant expression on first use.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
