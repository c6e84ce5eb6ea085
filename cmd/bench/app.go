package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
)

// appField is a text field, by its label, and what goes into it.
type appField struct{ label, value string }

// appStep is what is done on one page of the app: some fields are filled, and then a control is pressed.
type appStep struct {
	fields     []appField
	role, name string
}

const (
	newUser     = "alovelace"
	newPassword = "analytical-engine-9"
	maxLooks    = 10
)

var appSteps = []appStep{
	{[]appField{{"Username", "admin"}, {"Password", "harbour-light-7"}}, "button", "Log in"},
	{nil, "link", "Users"},
	{[]appField{{"Search", "hopper"}}, "button", "Search"},
	{nil, "link", "ghopper"},
	{[]appField{{"First name", "Grace"}, {"Last name", "Hopper"}}, "button", "Save"},
	{nil, "link", "ghopper-old"},
	{nil, "link", "Delete"},
	{nil, "button", "Yes, I’m sure"},
	{nil, "link", "Add user"},
	{
		[]appField{{"Username", newUser}, {"Password", newPassword}, {"Password confirmation", newPassword}},
		"button", "Save",
	},
}

// appState is what app.py finds in its database after those steps.
var appState = []string{
	"admin: ", newUser + ": ", "ghopper: Grace Hopper",
	"Change of ghopper", "Deletion of ghopper-old", "Addition of " + newUser,
}

// aimedStep is a step with the refs that the server has shown for its fields and its control.
type aimedStep struct {
	appStep
	fieldRefs []string
	ref       string
}

// appCost is what the job took of one server.
type appCost struct{ calls, bytes float64 }

// app counts the calls and the bytes of a job in Django's admin. Neither depends on time, so each has one run.
func (b *bench) app(ctx context.Context) error {
	if !b.wants("app") {
		return nil
	}
	columns := b.among(ours, playwright, devtools, agentBrowser)
	costs := table{title: "Ten steps in Django's admin", head: []string{""}}
	for _, name := range columns {
		costs.head = append(costs.head, titles[name])
	}
	costs.head = append(costs.head, "Ours / best peer", "Target", "Met")
	for _, style := range appStyles {
		calls, bytes := map[string]sample{}, map[string]sample{}
		for _, name := range columns {
			agent, able := style.agents[name]
			if !able {
				continue
			}
			cost, err := b.appOnce(ctx, name, agent)
			if err != nil {
				return fmt.Errorf("app by %s, %s: %w", name, style.title, err)
			}
			calls[name] = sample{value: cost.calls}
			bytes[name] = sample{value: cost.bytes}
		}
		costs.add(appRow(style.title+": calls", columns, calls, "under 1.00×", math.Nextafter(1, 0))...)
		costs.add(appRow(style.title+": bytes", columns, bytes, "at most 0.50×", 0.5)...)
	}
	costs.print()
	return nil
}

func appRow(title string, columns []string, counts map[string]sample, target string, limit float64) []string {
	row := []string{title}
	for _, name := range columns {
		cell := unmeasured
		if count, ran := counts[name]; ran {
			cell = fmt.Sprintf("%.0f", count.value)
		}
		row = append(row, cell)
	}
	ratio := valueOf(counts, ours) / valueOf(counts, peers...)
	return append(row, factor(ratio), target, verdict(ratio, limit))
}

// appOnce does the job with a new server on a new site, and checks the site's database.
func (b *bench) appOnce(ctx context.Context, name string, agent appAgent) (cost appCost, _ error) {
	state, err := b.withDjango(func(address string) error {
		s, err := b.start(ctx, name, agent.flags...)
		if err != nil {
			return err
		}
		err = agent.work(ctx, s, address)
		cost = appCost{calls: float64(s.calls), bytes: float64(s.returned)}
		return errors.Join(err, s.close())
	})
	if err == nil && !slices.Equal(state, appState) {
		err = fmt.Errorf("the database holds %q, not %q", state, appState)
	}
	return cost, err
}

// work does the steps, each with refs from the answer before it, and then reads the new user's page.
func (a appAgent) work(ctx context.Context, s *session, address string) error {
	calls := a.open(address)
	for _, step := range appSteps {
		var aimed aimedStep
		err := a.callAndRead(ctx, s, calls, func(answer string) (err error) {
			aimed, err = s.aim(step, answer)
			return err
		})
		if err != nil {
			return err
		}
		calls = a.do(aimed)
	}
	return a.callAndRead(ctx, s, calls, func(answer string) error {
		if !strings.Contains(answer, newUser) {
			return fmt.Errorf("the new user is not in %.1000q", answer)
		}
		_, err := s.exactRef(answer, "link", "History")
		return err
	})
}

// callAndRead makes calls and reads the last answer. Only if that lacks something does it spend a call on a look.
func (a appAgent) callAndRead(ctx context.Context, s *session, calls []toolCall, read func(string) error) error {
	answer, err := s.call(ctx, calls...)
	if err != nil {
		return err
	}
	if read(answer) == nil {
		return nil
	}
	// A click of agent-browser does not wait for the next page. A look that comes too soon is not counted.
	callsBefore, bytesBefore := s.calls, s.returned
	for range maxLooks {
		time.Sleep(thinking)
		s.calls, s.returned = callsBefore, bytesBefore
		answer, err = s.call(ctx, a.look)
		if err == nil {
			err = read(answer)
		}
		if err == nil {
			break
		}
	}
	return err
}

// aim finds a step's refs in an answer.
func (d dialect) aim(step appStep, answer string) (aimed aimedStep, err error) {
	aimed.appStep = step
	for _, field := range step.fields {
		ref, err := d.exactRef(answer, "(textbox|input)", field.label)
		if err != nil {
			return aimed, err
		}
		aimed.fieldRefs = append(aimed.fieldRefs, ref)
	}
	aimed.ref, err = d.exactRef(answer, step.role, step.name)
	return aimed, err
}

// unquoter takes apart the lines of a snapshot that is inside JSON text.
var unquoter = strings.NewReplacer(`\n`, "\n", `\"`, `"`, `","`, "\n")

// exactRef is refOf for a whole name, in any case, since a style sheet may change that.
func (d dialect) exactRef(answer, role, name string) (string, error) {
	control := regexp.MustCompile(`(?i)\b` + role + ` "` + regexp.QuoteMeta(name) + `:?"`)
	// In the answer to a batch, the refs that count are those of its last step.
	for _, line := range slices.Backward(strings.Split(unquoter.Replace(answer), "\n")) {
		if found := d.ref.FindStringSubmatch(line); found != nil && control.MatchString(line) {
			return found[1], nil
		}
	}
	return "", fmt.Errorf("no %s %q is in %.1000q", role, name, answer)
}
