package consent

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// choice is what pressing a button would mean. The refusals come last, the most private at the end.
type choice int

const (
	other choice = iota
	acknowledges
	accepts
	opensSettings
	saves
	saysNo
	refusesSome
	refuses
	refusesAll
)

func (c choice) isRefusal() bool { return c >= saysNo }

// sensesOf returns the meaning of each word of a label.
func sensesOf(label string) []sense {
	joined := strings.NewReplacer("don't", "dont", "don’t", "dont", "that's", "thats", "that’s", "thats",
		"n'a", "ne a", "n’a", "ne a", "opt out", "optout", "opt-out", "optout")
	var senses []sense
	for rest := joined.Replace(fold(label)); rest != ""; {
		word := words().firstWord(rest)
		if word == "" {
			_, size := utf8.DecodeRuneInString(rest)
			rest = rest[size:]
			continue
		}
		rest = rest[len(word):]
		meaning := words().senseOf(word)
		last := len(senses) - 1
		switch {
		case meaning == not && last < 0 && strings.IndexAny(rest, ",.!") == 0:
			senses = append(senses, answersNo)
		case meaning == necessary && last >= 0 && senses[last] == not:
			senses[last] = optional
		default:
			senses = append(senses, meaning)
		}
	}
	return senses
}

func union(senses []sense) (s sense) {
	for _, meaning := range senses {
		s |= meaning
	}
	return s
}

// classify takes a label for a refusal only if it knows every word, and so never "Reject and subscribe" or
// "Decline invitation".
func classify(label string) choice {
	senses := sensesOf(label)
	s := union(senses)
	if refusal := refusalIn(senses); refusal != other {
		return refusal
	}
	switch {
	case s.has(save) && s.within(save|selection|settings|cookie|use):
		return saves
	case s.has(accept) && s.has(selection) && s.within(accept|selection|save|cookie|only):
		return saves
	case s.has(settings|manage) && !s.has(accept|acknowledge|save|refuse|unknown):
		return opensSettings
	case s.has(manage) && s.within(manage|settings|refuse|accept|cookie) && senses[0] == manage && !s.has(refuse):
		// This is "Manage consent".
		return opensSettings
	case s.has(accept):
		return accepts
	case s.has(acknowledge):
		return acknowledges
	}
	return other
}

func refusalIn(senses []sense) choice {
	s := union(senses)
	const harmless = cookie | thanks | answersNo | use | all | optional
	switch {
	case s.has(refuse) && s.within(refuse|harmless|necessary|save):
		if s.has(all | optional | cookie) {
			return refusesAll
		}
		return refuses
	case s.has(refuse) && s.within(refuse|harmless|purpose):
		return refusesSome
	case s.has(necessary) && s.has(only|accept|use) && s.within(necessary|only|accept|use|cookie|thanks|answersNo|save):
		return refusesAll
	case s.has(without) && s.within(without|accept|harmless):
		return refusalWithout(senses)
	case s.has(not) && s.has(accept) && s.within(not|accept|harmless):
		return refuses
	case s.has(not) && s.has(thanks|cookie) && s.within(not|thanks|cookie), len(senses) == 1 && s == not:
		return saysNo
	case s.has(answersNo) && s.within(answersNo|thanks):
		return saysNo
	}
	return other
}

// refusalWithout tells "Continue without accepting" from "Accept without optional cookies", which is unclear.
func refusalWithout(senses []sense) choice {
	at := slices.Index(senses, without)
	before, after := union(senses[:at]), union(senses[at:])
	// Japanese puts the verb first: "accepting-without continue".
	isPostposed := before == accept && after.within(without|use) && after.has(use)
	if isPostposed || (!before.has(accept) && after.has(accept|cookie)) {
		return refusesAll
	}
	return other
}

// isSpecific says whether a label would be out of place on anything but a consent banner.
func isSpecific(label string) bool {
	s := union(sensesOf(label))
	return classify(label).isRefusal() && s.has(cookie|necessary|optional|all|without)
}
