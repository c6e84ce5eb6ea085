// Package consent recognises a consent banner by its words, and chooses the presses that refuse it. It needs no
// browser: the page script describes the panels, and package browser presses.
package consent

import (
	"fmt"
	"slices"
)

// Panel is a part of a page that may be a banner, or a later layer of one.
type Panel struct {
	Node int
	// Floats says that it lies over the page.
	Floats bool
	// Text leaves out the buttons. Names holds its tag, id and classes.
	Text, Names string
	// HasField says that it takes typed text, and HasUnreadable that it has a choice whose state can't be read.
	HasField, HasUnreadable bool
	Buttons                 []Button
	Switches                []Switch
}

// Button is a button or link that is on show.
type Button struct {
	Node  int
	Label string
	// Href is set for a link to another page.
	Href string
	// Unfolds marks a tab, or the heading of a section that opens.
	Unfolds bool
	// Chosen marks the one of a purpose's Allow and Deny buttons that is in force.
	Chosen bool
}

// Switch is a checkbox, switch or radio button, on show or not.
type Switch struct {
	Node                     int
	Label                    string
	On, Radio, Locked, Shown bool
	// Opener is the button that shows a hidden switch, or 0.
	Opener int
}

// Step is one press.
type Step struct {
	Node  int
	Label string
	// Answers says that the banner should go afterwards, and Opens that another layer should come.
	Answers, Opens bool
	// key names the press in a Plan.
	key string
}

// Plan remembers what has been pressed on one page, so that nothing is pressed for ever. Its zero value works.
type Plan struct {
	presses    map[string]int
	inSettings bool
}

// Note records that a step has been tried.
func (plan *Plan) Note(step Step) {
	if plan.presses == nil {
		plan.presses = map[string]int{}
	}
	plan.presses[step.key]++
	plan.inSettings = plan.inSettings || step.Opens
}

// Forget lets a step be tried again.
func (plan *Plan) Forget(step Step) { delete(plan.presses, step.key) }

// Next returns the next press on a panel or, if there is no safe one, the reason.
func (plan *Plan) Next(p Panel) (step Step, reason string) {
	refusal, canRefuse := plan.best(p, choice.isRefusal)
	if canRefuse && !plan.inSettings && !p.isPerPurpose(refusal.Label) {
		return refusal, ""
	}
	saving, canSave := plan.best(p, func(c choice) bool { return c == saves })
	reason = "it offers no choice that is sure to withhold consent"
	if earlier, ok := new(Plan).best(p, choice.isRefusal); ok && !canRefuse {
		reason = fmt.Sprintf("it has come back after %q", earlier.Label)
	}
	if canRefuse || canSave {
		// A refusal in the settings may leave legitimate interest on, so the switches come first.
		if step, ok := plan.nextSwitch(p); ok {
			return step, ""
		}
		if canRefuse && !p.isPerPurpose(refusal.Label) {
			return refusal, ""
		}
		obstacle := p.obstacleToSaving()
		if canSave && obstacle == "" {
			return saving, ""
		}
		if obstacle != "" {
			reason = obstacle
		}
	}
	if opening, ok := plan.best(p, func(c choice) bool { return c == opensSettings }); ok {
		return opening, ""
	}
	return Step{}, reason
}

// best returns the most private of the wanted buttons that has not been pressed.
func (plan *Plan) best(p Panel, isWanted func(choice) bool) (step Step, ok bool) {
	best := other
	for _, b := range p.Buttons {
		c := p.choiceOf(b)
		// A banner that is drawn anew has other nodes, and the same words.
		key := fmt.Sprintf("%.40s\n%s", p.Text, b.Label)
		if c == opensSettings {
			key = b.Label
		}
		if isWanted(c) && !b.Chosen && c > best && plan.presses[key] == 0 {
			best = c
			step = Step{Node: b.Node, Label: b.Label, Answers: c != opensSettings, Opens: c == opensSettings, key: key}
		}
	}
	return step, best != other
}

// choiceOf is classify for a button in its place.
func (p Panel) choiceOf(b Button) choice {
	c := classify(b.Label)
	switch {
	case b.Href != "" && (!c.isRefusal() || known().payment.MatchString(fold(b.Href))):
		return other
	case b.Unfolds && c != opensSettings:
		return other
	}
	return c
}

// nextSwitch returns a press that turns a purpose off, or shows more of them.
func (plan *Plan) nextSwitch(p Panel) (Step, bool) {
	var steps []Step
	for _, s := range p.Switches {
		if !s.needsPress() {
			continue
		}
		if s.Shown {
			// A box that is partly ticked takes two presses.
			first := Step{Node: s.Node, Label: s.Label, key: fmt.Sprint(s.Node)}
			second := Step{Node: s.Node, Label: s.Label, key: fmt.Sprint(s.Node, " again")}
			steps = slices.Insert(steps, 0, first, second)
		} else if at := slices.IndexFunc(p.Buttons, func(b Button) bool { return b.Node == s.Opener }); at >= 0 {
			steps = append(steps, p.Buttons[at].step())
		}
	}
	for _, b := range p.Buttons {
		showsInterests := b.Href == "" && known().interest.MatchString(fold(b.Label)) &&
			!union(sensesOf(b.Label)).has(accept|acknowledge) && (b.Unfolds || len(sensesOf(b.Label)) <= 2)
		if showsInterests || (p.choiceOf(b).isRefusal() && p.isPerPurpose(b.Label) && !b.Chosen) {
			steps = append(steps, b.step())
		}
	}
	at := slices.IndexFunc(steps, func(step Step) bool { return plan.presses[step.key] == 0 })
	if at < 0 {
		return Step{}, false
	}
	return steps[at], true
}

func (b Button) step() Step { return Step{Node: b.Node, Label: b.Label, key: fmt.Sprint(b.Node)} }

// isPerPurpose says whether a label is on the button that each purpose in a list has.
func (p Panel) isPerPurpose(label string) bool {
	count := 0
	for _, b := range p.Buttons {
		if b.Label == label {
			count++
		}
	}
	return count > 1 && classify(label) != refusesAll && p.offers(saves)
}

// obstacleToSaving says why saving the choices might give consent, or is empty.
func (p Panel) obstacleToSaving() string {
	hasChoices := slices.ContainsFunc(p.Switches, func(s Switch) bool { return !s.isNecessary() }) ||
		slices.ContainsFunc(p.Buttons, func(b Button) bool {
			return p.choiceOf(b).isRefusal() && (b.Chosen || p.isPerPurpose(b.Label))
		})
	if p.HasUnreadable || !hasChoices {
		return "its settings can't be read, so saving them might give consent"
	}
	if slices.ContainsFunc(p.Buttons, func(b Button) bool { return b.Chosen && !p.choiceOf(b).isRefusal() }) {
		return "a purpose is still allowed, so saving would give consent"
	}
	if at := slices.IndexFunc(p.Switches, Switch.consents); at >= 0 {
		return fmt.Sprintf("%q could not be switched off, so saving would give consent", p.Switches[at].Label)
	}
	return ""
}

func (s Switch) isNecessary() bool {
	senses := sensesOf(s.Label)
	// Further on, a label may explain that the purpose is "not strictly necessary".
	start := union(senses[:min(len(senses), 3)])
	return start.has(necessary) && !start.has(not|optional) && !union(senses).has(purpose)
}

// isOptOut says whether the switch refuses when it is on, as "Do not sell my data" does.
func (s Switch) isOptOut() bool {
	senses := sensesOf(s.Label)
	if s.Radio {
		return classify(s.Label).isRefusal() || fold(s.Label) == "off" || s.isNecessary()
	}
	senses = slices.DeleteFunc(senses, func(meaning sense) bool { return meaning == filler })
	return len(senses) > 1 && (senses[0] == refuse || (senses[0] == not && !senses[1].has(unknown))) ||
		known().optOut.MatchString(fold(s.Label))
}

// consents says whether saving the switch as it is would allow more than is necessary.
func (s Switch) consents() bool {
	switch {
	case s.Radio:
		return s.On && !s.isOptOut() && !s.Locked
	case s.isOptOut():
		return !s.On
	case s.Locked:
		return s.On && union(sensesOf(s.Label)).has(purpose) && !s.isNecessary()
	}
	return s.On && !s.isNecessary()
}

func (s Switch) needsPress() bool {
	if s.Radio {
		return !s.On && s.isOptOut() && !s.Locked
	}
	return s.consents() && !s.Locked
}

// ShowsSwitches says whether the panel lists purposes to choose from.
func (p Panel) ShowsSwitches() bool {
	return slices.ContainsFunc(p.Switches, func(s Switch) bool { return s.Shown })
}

func (p Panel) offers(wanted choice) bool {
	return slices.ContainsFunc(p.Buttons, func(b Button) bool { return p.choiceOf(b) == wanted })
}

// Asks says whether the panel still wants an answer, unlike one that confirms the answer given.
func (p Panel) Asks() bool {
	return slices.ContainsFunc(p.Buttons, func(b Button) bool {
		c := p.choiceOf(b)
		return c == accepts || c == saves || c.isRefusal()
	})
}
