package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

var doctorCommand = command{
	name: "doctor", usage: "[FLAGS]",
	about: "Check the browser, proxy, profile, policy and persona that these flags give. Uses no outside service.",
	setUp: func(flags *flagGroup) runner {
		asJSON := flags.Bool("json", false, "print the checks as JSON")
		return func(ctx context.Context, in invocation) error {
			err := in.refusal
			if err == nil {
				err = in.noArguments()
			}
			if err != nil {
				if !*asJSON {
					return err
				}
				// The other checks would judge flags that the server never runs with.
				refusal := failed("flags", err.Error(), "Correct that, and run doctor again.")
				return printChecks([]diagnosis{refusal}, in.config, true)
			}
			if !slices.Contains(in.sharedFlags, "log-level") {
				// The checks say all that the log would.
				slog.SetDefault(slog.New(slog.DiscardHandler))
			}
			checks := examineSessions(ctx, in.config)
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return printChecks(checks, in.config, *asJSON)
		}
	},
	reportsRefusal:  true,
	runsAllSessions: true,
}

// diagnosis is one line of the doctor's report. Its status is ok, warn, fail, or skip when a failure prevented it.
type diagnosis struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Mend   string `json:"mend,omitempty"`
}

func passed(name, detail string) diagnosis         { return diagnosis{name, "ok", detail, ""} }
func warned(name, detail, advice string) diagnosis { return diagnosis{name, "warn", detail, advice} }
func failed(name, detail, advice string) diagnosis { return diagnosis{name, "fail", detail, advice} }
func skipped(name, why string) diagnosis {
	return diagnosis{name, "skip", "not checked, as " + why, ""}
}

func (c diagnosis) isFailure() bool { return c.Status == "fail" }

// examineSessions runs the checks for each session. If there are several, each detail starts with its session.
func examineSessions(ctx context.Context, config tools.Config) []diagnosis {
	var all []diagnosis
	for _, each := range config.EachSession() {
		for _, check := range examine(ctx, each) {
			if len(config.MoreSessions) > 0 {
				check.Detail = fmt.Sprintf("session %s: %s", each.Name, check.Detail)
			}
			all = append(all, check)
		}
	}
	return all
}

// examine runs the checks. Some of them correct the trial configuration, so that one fault does not hide the next.
func examine(ctx context.Context, config tools.Config) []diagnosis {
	if config.Browser.Attach != nil {
		return []diagnosis{checkAttach(ctx, config.Browser), checkPolicy(config)}
	}
	trial := newTrial(config)
	profile := checkProfile(config.Browser, &trial.Browser)
	binary := checkBrowser(&trial.Browser)
	display := checkDisplay(&trial.Browser)
	launch := skipped("launch", "there is no browser")
	persona := skipped("persona", "there is no browser")
	if !binary.isFailure() {
		launch, persona = checkRunning(ctx, trial)
	}
	if launch.isFailure() && strings.Contains(launch.Detail, "no display") {
		display = failed(display.Name, "the display that the environment names does not answer", displayAdvice)
	}
	return []diagnosis{
		binary,
		launch,
		checkSandbox(trial.Browser, launch),
		checkFonts(ctx, mayRunFork(config.Browser, trial.Browser)),
		display,
		checkCache(),
		checkProxy(ctx, config.Browser.Proxy),
		profile,
		checkPolicy(config),
		checkZone(config.Browser, trial.Browser),
		persona,
	}
}

func printChecks(checks []diagnosis, config tools.Config, asJSON bool) error {
	for i := range checks {
		var masked strings.Builder
		_, _ = io.WriteString(config.Masked(&masked), checks[i].Detail)
		checks[i].Detail = masked.String()
	}
	healthy := !slices.ContainsFunc(checks, diagnosis.isFailure)
	var err error
	if asJSON {
		err = printJSON(map[string]any{"ok": healthy, "checks": checks})
	} else {
		_, err = os.Stdout.WriteString(checksAsText(checks))
	}
	if err == nil && !healthy {
		return exitError(1)
	}
	return err
}

func checksAsText(checks []diagnosis) string {
	const indent = "\n                "
	var out strings.Builder
	for _, c := range checks {
		fmt.Fprintf(&out, "%-4s  %-8s  %s", c.Status, c.Name, strings.ReplaceAll(c.Detail, "\n", indent))
		if c.Mend != "" {
			out.WriteString(indent + "Mend: " + c.Mend)
		}
		out.WriteByte('\n')
	}
	return out.String()
}
