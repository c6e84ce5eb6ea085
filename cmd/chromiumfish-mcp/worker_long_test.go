//go:build long

package main_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/natstest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// Three workers with real browsers read a site while workers, the broker and the coordinator are killed, one worker is
// cut off, and one page kills each worker that opens it.
func TestLongFleetUnderKillsAndAPartition(t *testing.T) {
	const pages, rate = 120, 2
	broker := natstest.Start(t)
	link := natstest.NewLink(t, broker)
	site := browsertest.NewSite(t)
	// The site tells the workers apart by their language.
	queues := map[string]string{"de": broker.URL(), "fr": broker.URL(), "it": link.URL}
	// A killed worker leaves its profile behind.
	env := []string{"TMPDIR=" + shortDir(t)}
	workers := map[string]background{}
	restart := func(language string) {
		if old, isThere := workers[language]; isThere {
			_ = old.end(syscall.SIGKILL)
		}
		workers[language] = inBackground(t, env,
			"worker", "--queue", queues[language], "--locale", language, "--concurrency", "2")
	}
	var mu sync.Mutex
	var requests []time.Time
	served := map[string]int{}
	poisoned := make(chan string, 100)
	site.Handle("/robots.txt", http.NotFound)
	site.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		language := r.Header.Get("Accept-Language")[:2]
		mu.Lock()
		requests = append(requests, time.Now())
		served[language]++
		mu.Unlock()
		text := "The page " + r.URL.Path + "."
		switch r.URL.Path {
		case "/poison":
			poisoned <- language
			<-r.Context().Done()
		case "/large":
			text += strings.Repeat("<p>"+strings.Repeat("word ", 2000)+"</p>", 150)
		default:
			<-time.After(time.Second)
		}
		browsertest.HTML(text)(w, r)
	})
	urls := []string{site.URL + "/large"}
	for i := range pages {
		urls = append(urls, fmt.Sprint(site.URL, "/", i))
	}
	urls = append(urls, site.URL+"/poison")
	output := filepath.Join(t.TempDir(), "out.jsonl")
	flags := []string{"scrape", "--queue", broker.URL(), "--output", output, "--rate", fmt.Sprint(rate)}
	flags = append(flags, urls...)
	deadline := time.After(10 * time.Minute)
	deaths := 0
	awaitRecords := func(count int) {
		for written := []byte{}; strings.Count(string(written), "\n") < count; written, _ = os.ReadFile(output) {
			select {
			case language := <-poisoned:
				deaths++
				restart(language)
			case <-time.After(50 * time.Millisecond):
			case <-deadline:
				t.Fatalf("there are not yet %d records", count)
			}
		}
	}

	for language := range queues {
		restart(language)
	}
	coordinator := inBackground(t, noBrowser, flags...)
	awaitRecords(10)
	restart("de")
	awaitRecords(20)
	link.Cut()
	awaitRecords(50)
	link.Heal()
	awaitRecords(60)
	broker.Kill()
	broker.Restart()
	awaitRecords(70)
	restart("fr")
	awaitRecords(80)
	_ = coordinator.end(syscall.SIGKILL)
	t.Log(expect.Read(t, coordinator.logPath))
	coordinator = inBackground(t, noBrowser, flags...)
	awaitRecords(95)
	broker.Kill()
	broker.LoseStore()
	broker.Restart()
	awaitRecords(len(urls))
	expect.Error(t, coordinator.Wait(), "exit status 2")
	t.Log(expect.Read(t, coordinator.logPath))

	records := toolstest.Scraped(t, output)
	for _, url := range urls[:len(urls)-1] {
		has(t, records[url].Get("content").Str(), "The page "+strings.TrimPrefix(url, site.URL)+".")
	}
	has(t, records[site.URL+"/poison"].Get("error").Str(), "3 workers died")
	if size := len(records[urls[0]].Get("content").Str()); size < 1<<20 || deaths != 3 || len(served) != 3 {
		t.Errorf("the large page has %d bytes, %d workers died, and they served %v", size, deaths, served)
	}
	mu.Lock()
	defer mu.Unlock()
	// A busy browser may hold a request up, so a window gets a little slack.
	const window, most = 3 * time.Second, 3*rate + 2
	busiest := 0
	for i, at := range requests {
		end, _ := slices.BinarySearchFunc(requests, at.Add(window), time.Time.Compare)
		busiest = max(busiest, end-i)
	}
	t.Logf("%d requests for %d URLs, by worker %v; at most %d in %s", len(requests), len(urls), served, busiest, window)
	if busiest > most {
		t.Errorf("the site saw a burst")
	}
}
