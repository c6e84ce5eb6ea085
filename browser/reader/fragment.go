package reader

import (
	"net/url"
	"strings"
)

const (
	maxWholeFragment = 100 // bytes; a longer passage is named by its two ends
	fragmentWords    = 4
	blockBreaks      = "\n\t" // one term of a text fragment cannot cross these
)

// fragmentLink builds an address that scrolls to the passage and marks it.
func fragmentLink(pageURL, pageText string, at span) string {
	if pageURL == "" {
		return ""
	}
	passage := pageText[at.start:at.end]
	start, end := oneLine(passage), ""
	// A browser takes the first match, in any letter case.
	earlier := fold(pageText[:at.start], true).text
	isAmbiguous := func(term string) bool { return strings.Contains(earlier, fold(term, true).text) }

	head, tail := strings.Fields(firstBlock(passage)), strings.Fields(lastBlock(passage))
	if oneBlock := !strings.ContainsAny(passage, blockBreaks); !oneBlock || len(passage) > maxWholeFragment && len(head) > 2*fragmentWords {
		if oneBlock {
			head, tail = head[:len(head)/2], tail[len(tail)/2:]
		}
		start = distinctTerm(len(head), func(n int) []string { return head[:n] }, isAmbiguous)
		within := fold(passage, true).text
		end = distinctTerm(len(tail), func(n int) []string { return tail[len(tail)-n:] }, func(term string) bool {
			term = fold(term, true).text
			return strings.Index(within, term) < len(within)-len(term)
		})
	}

	directive := escapeTerm(start)
	if isAmbiguous(start) {
		before := strings.Fields(lastBlock(strings.TrimSpace(pageText[:at.start])))
		if len(before) > 0 {
			directive = escapeTerm(strings.Join(before[max(0, len(before)-fragmentWords):], " ")) + "-," + directive
		}
	}
	if end != "" {
		directive += "," + escapeTerm(end)
	}
	// The page's own fragment stays, since it may be an application's route.
	address, fragment, _ := strings.Cut(pageURL, "#")
	fragment, _, _ = strings.Cut(fragment, ":~:")
	return address + "#" + fragment + ":~:text=" + directive
}

// distinctTerm takes more and more of the available words until they are unambiguous.
func distinctTerm(available int, take func(n int) []string, isAmbiguous func(string) bool) string {
	for n := fragmentWords; ; n *= 2 {
		term := strings.Join(take(min(n, available)), " ")
		if n >= available || !isAmbiguous(term) {
			return term
		}
	}
}

func firstBlock(s string) string {
	if i := strings.IndexAny(s, blockBreaks); i >= 0 {
		return s[:i]
	}
	return s
}

func lastBlock(s string) string { return s[strings.LastIndexAny(s, blockBreaks)+1:] }

// escapeTerm also escapes the dash, which is syntax in a text fragment.
func escapeTerm(term string) string {
	return strings.NewReplacer("+", "%20", "-", "%2D").Replace(url.QueryEscape(term))
}
