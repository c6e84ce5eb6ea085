//go:build soak

package tools_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

var (
	soakSessions = flag.Int("soak.sessions", 8, "the sessions of TestSoakOverHTTP, each with a client")
	soakCalls    = flag.Int("soak.calls", 300, "the calls that each of them makes")
	soakKillGap  = flag.Int("soak.gap", 50, "the calls from one kill in a session to the next")
)

// soakAgent is a client that works in one session, and kills its browser, its renderers and itself in turn.
type soakAgent struct {
	t                   *testing.T
	name, address, home string
	revision            string
	random              *rand.Rand
	client              *toolstest.Client

	calls, kills int
	// sure counts the clicks that surely happened, and possible those that may have.
	sure, possible int
	slowest        time.Duration
}

func (a *soakAgent) token() string { return "the-token-of-" + a.name }

func (a *soakAgent) connect() {
	a.client = toolstest.Dial(a.t, a.address, a.token(), eachRevision()[a.revision]...)
}

func (a *soakAgent) work(calls int) {
	steps := []struct {
		tool string
		args args
	}{
		{"snapshot", nil},
		{"type_text", args{"target": "input", "text": a.name}},
		{"read_page", nil},
		{"click", args{"target": "a"}},
		{"take_screenshot", nil},
		{"click", args{"target": "button"}},
	}
	for range calls {
		a.calls++
		if a.calls%*soakKillGap == 0 {
			a.clickAndKill()
			continue
		}
		step := steps[a.random.IntN(len(steps))]
		began := time.Now()
		// A kill in another session is no excuse for a failure here.
		r := a.client.OK(step.tool, step.args)
		a.slowest = max(a.slowest, time.Since(began))
		if step.tool == "read_page" {
			r.Has("Home of " + a.name + ".")
		}
		if step.args["target"] == "button" {
			a.sure++
			a.possible++
		}
	}
}

func (a *soakAgent) clickAndKill() {
	browser := a.client.OK("get_status", nil).Get("pid").Int()
	victims := [][]int{{browser}, browsertest.Descendants(browser, "--type=renderer"), nil}[a.kills%3]
	a.kills++
	connection, hangUp := context.WithCancel(a.t.Context())
	defer hangUp()
	pending := begin(connection, a.client, "click", args{"target": "button"})
	<-time.After(time.Duration(a.random.IntN(50)) * time.Millisecond)
	for _, victim := range victims {
		if process, err := os.FindProcess(victim); err == nil {
			_ = process.Kill()
		}
	}
	if victims == nil {
		hangUp()
	}
	r := pending()
	if r.Str("outcome") != "not_started" {
		a.possible++
	}
	if victims == nil {
		_ = a.client.Close()
		a.connect()
		a.client.OK("get_status", nil).Is("pid", browser)
		a.client.OK("read_page", nil).Has("Home of " + a.name + ".")
	} else {
		if r.CallToolResult == nil {
			a.t.Fatalf("%s: the click at kill %d got no answer", a.name, a.kills)
		}
		browsertest.Eventually(a.t, "the kill", func() bool { return !browsertest.Alive(victims[0]) })
	}
	a.client.Go(a.home)
}

// checkClicks compares what the site saw of the agent with what its results allow.
func (a *soakAgent) checkClicks(site *browsertest.Site) {
	hits := site.Requests("/hit/" + a.name)
	if len(hits) < a.sure || len(hits) > a.possible {
		a.t.Errorf("%s clicked %d times, and the results allow %d to %d", a.name, len(hits), a.sure, a.possible)
	}
	for _, hit := range hits {
		same(a.t, hit.Header.Get("Cookie"), a.name+"=1")
	}
}

// serverFootprint reads the server's own figures from /metrics.
func serverFootprint(t *testing.T, server *toolstest.Listener) (residentMB, goroutines, processes int) {
	text := newPeer(t, server.Address, serverToken, statelessRevision).get("/metrics").body
	figure := func(name string) int {
		found := regexp.MustCompile(`(?m)^` + name + ` (\d+)$`).FindStringSubmatch(text)
		if found == nil {
			t.Fatalf("/metrics has no %s", name)
		}
		value, _ := strconv.Atoi(found[1])
		return value
	}
	return figure("process_resident_memory_bytes") >> 20, figure("go_goroutines"),
		len(browsertest.Descendants(server.Cmd.Process.Pid, "chrom"))
}

func TestSoakOverHTTP(t *testing.T) {
	site := browsertest.NewSite(t)
	dir := t.TempDir()
	var config strings.Builder
	var agents []*soakAgent
	for i := range *soakSessions {
		a := &soakAgent{t: t, name: fmt.Sprint("agent", i), random: rand.New(rand.NewPCG(uint64(i), 2))}
		a.revision = []string{statelessRevision, sessionRevision}[i%2]
		a.home = site.Page("/"+a.name, fmt.Sprintf(`<h1>Home of %s.</h1><input><a href="">Again</a><p id="out"></p>
			<button onclick="fetch('/hit/%[1]s').then((r) => r.text()).then(() => out.append('.'))">Hit</button>
			<script>document.cookie = '%[1]s=1'</script>`, a.name))
		tokenFile := write(t, filepath.Join(dir, a.name), a.token())
		fmt.Fprintf(&config, "[sessions.%s]\ntoken-file = %q\n", a.name, tokenFile)
		agents = append(agents, a)
	}
	server := toolstest.StartListener(t, toolstest.Command(t, nil, "--listen", "127.0.0.1:0", "--pace", "fast",
		"--token-file", write(t, filepath.Join(dir, "token"), serverToken), "--output-dir", t.TempDir(),
		"--config", write(t, filepath.Join(dir, "config.toml"), config.String())))
	together := func(work func(*soakAgent)) {
		var all sync.WaitGroup
		for _, a := range agents {
			all.Go(func() { work(a) })
		}
		all.Wait()
		if t.Failed() {
			t.FailNow()
		}
	}
	warmUp := *soakCalls / 5
	together(func(a *soakAgent) {
		a.address = server.Address
		a.connect()
		a.client.Go(a.home)
		a.work(warmUp)
	})
	earlyMB, earlyGoroutines, earlyProcesses := serverFootprint(t, server)
	together(func(a *soakAgent) { a.work(*soakCalls - warmUp) })
	megabytes, goroutines, processes := serverFootprint(t, server)
	for _, a := range agents {
		_ = a.client.Close()
		a.checkClicks(site)
		t.Logf("%s: %d calls, %d kills, slowest %v", a.name, a.calls, a.kills, a.slowest)
	}
	t.Logf("from a fifth of the calls to the end: %d to %d MiB, %d to %d goroutines, %d to %d processes",
		earlyMB, megabytes, earlyGoroutines, goroutines, earlyProcesses, processes)
	count := len(agents)
	if megabytes > earlyMB+12 || goroutines > earlyGoroutines+5*count || processes > earlyProcesses+3*count {
		t.Error("the footprint grew")
	}

	family := browsertest.Descendants(server.Cmd.Process.Pid, "")
	server.Stop()
	same(t, server.Cmd.ProcessState.ExitCode(), 0)
	for _, pid := range family {
		browsertest.Eventually(t, "the end of the browsers", func() bool { return !browsertest.Alive(pid) })
	}
}
