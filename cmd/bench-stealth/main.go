// Command bench-stealth shows what BotD and the coherence page find in this server and in other drivers of the same
// Chromium, which weak signs of headless mode it has, and how its input compares with a person's. Nothing leaves
// loopback.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/chromiumfishmcp/chromiumfish-mcp/cmd/internal/coherence"
	"github.com/chromiumfishmcp/chromiumfish-mcp/download"
)

const visitTimeout = 2 * time.Minute

// driver visits the site in a new browser. seed matters only to this server.
type driver func(ctx context.Context, site *coherence.Site, seed string) (coherence.Report, error)

type contender struct {
	name  string
	runs  int
	drive driver
	// mustPass says that the benchmark fails if this contender is caught.
	mustPass bool
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench-stealth:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	var b bench
	flag.StringVar(&b.server, "server", "bin/chromiumfish-mcp", "the server's `binary`")
	flag.StringVar(&b.peers, "peers", "browser/browsertest/peers",
		"the `folder` whose node_modules holds Playwright MCP")
	node := flag.String("node", "browser/browsertest/node", "the `folder` whose node_modules holds BotD and esbuild")
	seeds := flag.Int("seeds", 20, "how many seeds to run this server with")
	runs := flag.Int("runs", 3, "how often to run each of the others, and each column of the signs and the input")
	parallel := flag.Int("parallel", 3, "how many browsers to run at once")
	verbose := flag.Bool("v", false, "list the findings of the other drivers too")
	only := flag.String("only", "", "print just this `table`: detection, signs or input")
	flag.Parse()
	if !slices.Contains([]string{"", "detection", "signs", "input"}, *only) {
		return fmt.Errorf("-only takes detection, signs or input, not %q", *only)
	}
	if *seeds < 1 || *runs < 1 || *parallel < 1 {
		return errors.New("-seeds, -runs and -parallel must be at least 1")
	}
	b.chrome = os.Getenv("CHROME_BIN")
	if b.chrome == "" {
		b.chrome, err = download.SystemBrowser()
		if err != nil {
			return err
		}
	}
	botd, err := exec.CommandContext(ctx, filepath.Join(*node, "node_modules", ".bin", "esbuild"),
		filepath.Join(*node, "botd.js"), "--bundle").Output()
	if err != nil {
		return fmt.Errorf("BotD can't be bundled: %w. Run `make setup`, or correct -node", err)
	}
	b.scratch, err = os.MkdirTemp("", "bench-stealth-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)

	if *only == "" || *only == "signs" {
		if err := b.printSigns(ctx, *runs); err != nil {
			return err
		}
	}
	if *only == "" || *only == "input" {
		if err := b.printInput(ctx, *runs); err != nil {
			return err
		}
	}
	if *only != "" && *only != "detection" {
		return nil
	}
	contenders := []contender{
		{"chromiumfish-mcp", *seeds, b.ours(), true},
		{"chromiumfish-mcp --virtual-display", *seeds, b.ours("--virtual-display"), true},
		{"chromiumfish-mcp --stealth-js", *runs, b.ours("--stealth-js"), false},
		{"rod", *runs, b.rod(plainPage), false},
		{"rod with go-rod/stealth", *runs, b.rod(stealthPage), false},
		{"Playwright MCP", *runs, b.playwright, false},
	}
	return printDetection(ctx, contenders, string(botd), *parallel, *verbose)
}

// printDetection fails if a contender that must pass is caught.
func printDetection(ctx context.Context, contenders []contender, detector string, parallel int, verbose bool) error {
	var rows []row
	for _, c := range contenders {
		r, err := c.measure(ctx, detector, parallel)
		if err != nil {
			fmt.Print(table(rows))
			return err
		}
		rows = append(rows, r)
	}
	fmt.Print(table(rows))
	var failures []error
	for i, r := range rows {
		if contenders[i].mustPass || verbose {
			fmt.Print(r.findings())
		}
		if contenders[i].mustPass && slices.ContainsFunc(r.reports, isCaught) {
			failures = append(failures, fmt.Errorf("%s was detected", r.name))
		}
	}
	return errors.Join(failures...)
}

func (c contender) measure(ctx context.Context, detector string, parallel int) (row, error) {
	r := row{c.name, make([]coherence.Report, c.runs)}
	visits, ctx := errgroup.WithContext(ctx)
	visits.SetLimit(parallel)
	for i := range c.runs {
		visits.Go(func() (err error) {
			r.reports[i], err = visit(ctx, c.drive, detector, seedName(i))
			if err != nil {
				return fmt.Errorf("%s, run %d: %w", c.name, i+1, err)
			}
			slog.Info("Visited.", "driver", c.name, "run", i+1, "botd", r.reports[i].Verdict.Bot, "findings",
				len(r.reports[i].Lines()))
			return nil
		})
	}
	return r, visits.Wait()
}

func visit(ctx context.Context, drive driver, detector, seed string) (coherence.Report, error) {
	ctx, cancel := context.WithTimeout(ctx, visitTimeout)
	defer cancel()
	site, err := coherence.Start(detector)
	if err != nil {
		return coherence.Report{}, err
	}
	defer site.Close()
	report, err := drive(ctx, site, seed)
	if err != nil {
		return report, err
	}
	return report, ctx.Err()
}
