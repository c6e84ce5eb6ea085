// Command bench-articles scores `scrape --main-only` on saved pages whose article text is known. Its argument is a
// folder in the layout of Scrapinghub's article-extraction-benchmark: html/KEY.html.gz and ground-truth.json.
// Nothing leaves loopback.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// article is an entry of ground-truth.json.
type article struct {
	Body string `json:"articleBody"`
	URL  string `json:"url"`
}

// record is a line of scrape's output.
type record struct {
	URL     string `json:"url"`
	Content string `json:"content"`
	Error   string `json:"error"`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench-articles:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	server := flag.String("server", "bin/chromiumfish-mcp", "the server's `binary`")
	verbose := flag.Bool("v", false, "list each page's score too")
	flag.Parse()
	if flag.NArg() != 1 {
		return errors.New("give the folder that holds html/ and ground-truth.json: make bench-articles PAGES=folder")
	}
	folder := flag.Arg(0)
	data, err := os.ReadFile(filepath.Join(folder, "ground-truth.json"))
	if err != nil {
		return err
	}
	var articles map[string]article
	if err := json.Unmarshal(data, &articles); err != nil {
		return fmt.Errorf("ground-truth.json: %w", err)
	}
	keys := slices.Sorted(maps.Keys(articles))
	records, err := scrape(ctx, *server, folder, keys)
	if err != nil {
		return err
	}

	halves := map[string][]score{}
	for _, key := range keys {
		if records[key].Error != "" {
			fmt.Printf("Left out %s: %s\n", articles[key].URL, records[key].Error)
			continue
		}
		s := compare(records[key].Content, articles[key].Body)
		half := halfOf(articles[key].URL)
		halves[half] = append(halves[half], s)
		if *verbose {
			fmt.Printf("%.3f %.3f %s %s\n", s.precision, s.recall, half, articles[key].URL)
		}
	}
	all := slices.Concat(halves[tuningHalf], halves[heldOutHalf])
	if len(all) == 0 {
		return errors.New("no page was read")
	}
	fmt.Println("\n| Pages | Count | Precision | Recall | F1 |\n|---|---|---|---|---|")
	printRow(tuningHalf, halves[tuningHalf])
	printRow(heldOutHalf, halves[heldOutHalf])
	printRow("All", all)
	return nil
}

func printRow(name string, scores []score) {
	if len(scores) > 0 {
		s := mean(scores)
		fmt.Printf("| %s | %d | %.3f | %.3f | %.3f |\n", name, len(scores), s.precision, s.recall, s.f1())
	}
}

// scrape serves the pages on loopback and has the server read them, with every other host blocked.
func scrape(ctx context.Context, server, folder string, keys []string) (map[string]record, error) {
	site := httptest.NewServer(savedPages(folder))
	defer site.Close()
	scratch, err := os.MkdirTemp("", "bench-articles-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)

	var addresses strings.Builder
	for _, key := range keys {
		fmt.Fprintf(&addresses, "%s/%s\n", site.URL, key)
	}
	output := filepath.Join(scratch, "pages.jsonl")
	cmd := exec.CommandContext(ctx, server, "scrape", "--input", "-", "--output", output, "--main-only",
		"--format", "text", "--allowed-host", "127.0.0.1", "--strict-hosts", "--ignore-robots", "--rate", "0",
		"--engine", "system", "--timezone", "system")
	cmd.Stdin = strings.NewReader(addresses.String())
	cmd.Stderr = os.Stderr
	// A run in which one page fails ends with an error, so the records decide whether it is whole.
	runErr := cmd.Run()
	records, err := readRecords(output)
	if err != nil || len(records) != len(keys) {
		return nil, errors.Join(fmt.Errorf("scrape gave %d of %d pages", len(records), len(keys)), runErr, err)
	}
	return records, nil
}

func savedPages(folder string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		page, err := os.ReadFile(filepath.Join(folder, "html", path.Base(r.URL.Path)+".html.gz"))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = w.Write(page)
	}
}

// readRecords reads scrape's output, by each page's key.
func readRecords(file string) (map[string]record, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	records := map[string]record{}
	for line := range bytes.Lines(data) {
		var r record
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, err
		}
		records[path.Base(r.URL)] = r
	}
	return records, nil
}
