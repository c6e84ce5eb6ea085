package js

import "testing"

func TestShrinkKeepsTheCode(t *testing.T) {
	const source = `// A file.

/** Two
 * lines. */
function f(x) {
  /** @type {any} */ (x).href = 'http://a/*b*/';
  return /[é😀]/u; // Why.
}`
	const want = `function f(x) {
(x).href = 'http://a/*b*/';
return /[\u00e9\ud83d\ude00]/u; // Why.
}
`
	if got := shrink(source); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
