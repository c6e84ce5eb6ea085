//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/ysmood/gson"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

type object = map[string]any

// usersBrowser is a Chromium with a debugging port, and a connection through which a test acts as its user.
type usersBrowser struct {
	t                       *testing.T
	port, socket, downloads string
	client                  *cdp.Client
	// stop ends the browser and waits for that.
	stop func()
}

// startUsersBrowser starts a browser with one blank tab. The port "0" takes a free one.
func startUsersBrowser(t *testing.T, port string) *usersBrowser {
	t.Helper()
	return startUsersBrowserWith(t, port, "--headless=new")
}

// startUsersBrowserWith takes the switch that says where the browser is shown.
func startUsersBrowserWith(t *testing.T, port, screen string) *usersBrowser {
	t.Helper()
	// Chromium's helpers may still write to the profile when it has exited, which would fail a t.TempDir.
	dir, err := os.MkdirTemp("", "user") //nolint:usetesting // See above.
	if err != nil {
		t.Fatal(err)
	}
	log, err := os.Create(filepath.Join(dir, "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd := exec.Command(browsertest.Chrome(t), screen, "--no-sandbox", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--password-store=basic",
		browsertest.LoopbackOnly, "--remote-debugging-port="+port, "--user-data-dir="+dir, "about:blank")
	cmd.Stderr = log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	u := &usersBrowser{t: t, downloads: filepath.Join(dir, "downloads")}
	u.stop = sync.OnceFunc(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		_ = os.RemoveAll(dir)
	})
	t.Cleanup(u.stop)
	announcement := regexp.MustCompile(`listening on (ws://127.0.0.1:(\d+)\S+)\n`)
	browsertest.Eventually(t, "the debugging port", func() bool {
		printed, _ := os.ReadFile(log.Name())
		found := announcement.FindStringSubmatch(string(printed))
		if found != nil {
			u.socket, u.port = found[1], found[2]
		}
		return found != nil
	})
	u.client, err = cdp.StartWithURL(context.Background(), u.socket, nil)
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		for range u.client.Event() { //nolint:revive // The client stalls unless its events are taken.
		}
	}()
	u.call("", "Browser.setDownloadBehavior", object{"behavior": "allow", "downloadPath": u.downloads})
	return u
}

func (u *usersBrowser) address() string { return "http://127.0.0.1:" + u.port }

func (u *usersBrowser) try(session, method string, params object) (gson.JSON, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	result, err := u.client.Call(ctx, session, method, params)
	return gson.New(result), err
}

func (u *usersBrowser) call(session, method string, params object) gson.JSON {
	u.t.Helper()
	result, err := u.try(session, method, params)
	if err != nil {
		u.t.Fatalf("the user's %s: %v", method, err)
	}
	return result
}

// addresses returns those of all tabs, sorted.
func (u *usersBrowser) addresses() (all []string) {
	filter := object{"filter": []object{{"type": "page"}}}
	for _, target := range u.call("", "Target.getTargets", filter).Get("targetInfos").Arr() {
		all = append(all, target.Get("url").Str())
	}
	slices.Sort(all)
	return all
}

// awaitAddresses waits, since the browser lists a closed tab for a moment after it has told the server of that.
func (u *usersBrowser) awaitAddresses(t *testing.T, want ...string) {
	t.Helper()
	browsertest.Eventually(t, "the tabs to be "+strings.Join(want, ", "), func() bool {
		return slices.Equal(u.addresses(), want)
	})
}

// usersTab is a tab as its user works it.
type usersTab struct {
	*usersBrowser
	session string
}

func (u *usersBrowser) open(address string) usersTab {
	u.t.Helper()
	id := u.call("", "Target.createTarget", object{"url": address}).Get("targetId").Str()
	attached := u.call("", "Target.attachToTarget", object{"targetId": id, "flatten": true})
	tab := usersTab{usersBrowser: u, session: attached.Get("sessionId").Str()}
	tab.call(tab.session, "Page.enable", object{})
	tab.awaitAddress(address)
	return tab
}

// run evaluates a script as if the user had clicked.
func (tab usersTab) run(script string) string {
	tab.t.Helper()
	params := object{"expression": script, "userGesture": true}
	return tab.call(tab.session, "Runtime.evaluate", params).Get("result.value").Str()
}

func (tab usersTab) visit(address string) {
	tab.t.Helper()
	tab.call(tab.session, "Page.navigate", object{"url": address})
	tab.awaitAddress(address)
}

func (tab usersTab) awaitAddress(address string) {
	tab.t.Helper()
	quoted, _ := json.Marshal(address)
	script := fmt.Sprintf("location.href === %s && document.readyState === 'complete'", quoted)
	browsertest.Eventually(tab.t, "the user's tab to show "+address, func() bool {
		result, err := tab.try(tab.session, "Runtime.evaluate", object{"expression": script})
		return err == nil && result.Get("result.value").Bool()
	})
}

// answerPrompt opens a prompt, runs meanwhile, answers it, and checks that nobody else has.
func (tab usersTab) answerPrompt(site *browsertest.Site, meanwhile func()) {
	tab.t.Helper()
	before := len(site.Requests("/prompted"))
	tab.run("setTimeout(() => navigator.sendBeacon('/prompted', String(prompt('Name?', 'nobody'))))")
	meanwhile()
	browsertest.Eventually(tab.t, "the prompt's answer", func() bool {
		_, _ = tab.try(tab.session, "Page.handleJavaScriptDialog", object{"accept": true, "promptText": "the user"})
		return len(site.Requests("/prompted")) > before
	})
	if got := site.Requests("/prompted")[before].Body; !strings.Contains(got, "the user") {
		tab.t.Errorf("the user's prompt was answered with %q", got)
	}
}
