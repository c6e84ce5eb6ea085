// Command bench times this server and its peers on the same Chromium and loopback pages, and prints Markdown tables.
// It needs a Unix shell, ps, Node.js and Debian's python3.11-doc and python3-django.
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
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/chromiumfishmcp/chromiumfish-mcp/download"
)

var (
	jobNames = []string{
		"start", "first", "click", "rested", "form", "fields", "snapshot", "controls", "tools", "memory",
		"app", "scale", "scrape", "shell", "sessions",
	}
	serverNames = []string{ours, oursHuman, playwright, devtools, agentBrowser, crawlee, bare, plain, checked}
)

// bench is one run of the program.
type bench struct {
	binary, peers, chrome, docs string
	jobs, servers               []string
	runs, pages, sessionCount   int

	scratch string
	site    *site
	// switches are those that our server gives the browser, once they are known.
	switches []string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	b, err := parseFlags()
	if err == nil {
		err = b.run(ctx)
	}
	stop()
	if err != nil {
		slog.Error("the benchmark failed", "error", err)
		os.Exit(1)
	}
}

func parseFlags() (b *bench, err error) {
	b = &bench{chrome: os.Getenv("CHROME_BIN"), jobs: jobNames, servers: serverNames}
	flag.StringVar(&b.binary, "server", "bin/chromiumfish-mcp", "the `binary` to measure")
	flag.StringVar(&b.peers, "peers", "browser/browsertest/peers", "the `folder` whose node_modules holds the peers")
	flag.StringVar(&b.docs, "docs", "/usr/share/doc/python3.11-doc/html", "the `folder` of Python's HTML documentation")
	flag.IntVar(&b.runs, "runs", 5, "timed runs of each job but scrape, after one warm-up")
	flag.IntVar(&b.pages, "pages", 1000, "pages to scrape; memory is also taken at a tenth of them")
	flag.IntVar(&b.sessionCount, "sessions", 8, "sessions, each with a client, in the job of that name")
	subsetFlag("jobs", &b.jobs)
	subsetFlag("servers", &b.servers)
	verbose := flag.Bool("v", false, "log each tool's answer")
	flag.Parse()
	if *verbose {
		slog.SetLogLoggerLevel(slog.LevelDebug)
	}
	if b.runs < 1 || b.sessionCount < 1 || b.pages < 10 || flag.NArg() > 0 {
		return nil, errors.New("give only flags, with -runs and -sessions at least 1 and -pages at least 10")
	}
	if b.chrome == "" {
		b.chrome, err = download.SystemBrowser()
		if err != nil {
			return nil, err
		}
	}
	for _, path := range []*string{&b.binary, &b.peers, &b.chrome, &b.docs} {
		*path, err = filepath.Abs(*path)
		if err == nil {
			_, err = os.Stat(*path)
		}
		if err != nil {
			return nil, fmt.Errorf("%w; `make bench` installs what is needed", err)
		}
	}
	return b, nil
}

// subsetFlag declares a flag that narrows a list of names.
func subsetFlag(name string, chosen *[]string) {
	known := *chosen
	flag.Func(name, "only these `names`, from "+strings.Join(known, ","), func(value string) error {
		*chosen = strings.Split(strings.ToLower(strings.ReplaceAll(value, " ", "")), ",")
		for _, one := range *chosen {
			if !slices.Contains(known, one) {
				return fmt.Errorf("%q is not one of %s", one, strings.Join(known, ", "))
			}
		}
		return nil
	})
}

func (b *bench) wants(job string) bool { return slices.Contains(b.jobs, job) }

// among returns those of the servers that were selected.
func (b *bench) among(servers ...string) []string {
	return slices.DeleteFunc(servers, func(name string) bool { return !slices.Contains(b.servers, name) })
}

func (b *bench) run(ctx context.Context) (err error) {
	b.scratch, err = os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	b.site = newSite(b.docs)
	defer b.site.Close()
	version, err := exec.CommandContext(ctx, b.chrome, "--version").Output()
	if err != nil {
		return fmt.Errorf("%s --version: %w", b.chrome, err)
	}
	fmt.Printf("%s; %s/%s, %d cores. Medians of %d runs after a warm-up.\n",
		strings.TrimSpace(string(version)), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.runs)
	for _, part := range []func(context.Context) error{b.compare, b.app, b.scale, b.scrape, b.shell, b.sessions} {
		if err := part(ctx); err != nil {
			return err
		}
	}
	return nil
}
