//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// attachScene is a user's browser with a private tab on one site and a shared tab on another.
type attachScene struct {
	user            *usersBrowser
	site            *browsertest.Site
	app, bank       string
	shared, private usersTab
}

func newAttachScene(t *testing.T) *attachScene {
	site := browsertest.NewSite(t)
	s := &attachScene{site: site, app: site.At("app.localhost"), bank: site.At("bank.localhost")}
	site.Page("/private", `<title>Private</title>Balance 1234
		<script>document.cookie = 'login=' + location.host</script>`)
	site.Page("/inner", `<button onclick="tell('inner')">Inner</button><img src="/framed.png">`)
	site.Page("/outer", fmt.Sprintf(`<iframe src="%s/inner"></iframe>`, site.At("frame.localhost")))
	site.Page("/shared/home", fmt.Sprintf(`<title>Home</title><script>document.cookie = 'app=1; path=/'</script>
		<button onclick="tell('pressed')">Press</button> <a href="/private">Leave</a> <a href="/file">File</a>
		<a href="%[1]s/forbidden">Link</a> <a href="/bounce">Bounce</a> <a href="/popup" target=_blank>Fine</a>
		<a href="%[1]s/forbidden" target=_blank>Tab</a> <button onclick="window.open('%[1]s/forbidden')">Window</button>
		<a href="data:text/plain,made" download="made.txt">Made</a>
		<a href="/file" download>Save</a> <a href="/file" target=_blank>Export</a>
		<form onsubmit="event.preventDefault(); navigator.sendBeacon('/submitted')">
		<input aria-label=Note oninput="this.form.requestSubmit()"></form>
		<iframe src="/outer"></iframe>`, s.bank))
	site.Handle("/bounce", http.RedirectHandler(s.bank+"/forbidden", http.StatusFound).ServeHTTP)
	site.Handle("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=report.txt")
		fmt.Fprint(w, "figures")
	})
	s.user = startUsersBrowser(t, "0")
	s.private = s.user.open(s.bank + "/private")
	s.shared = s.user.open(s.app + "/shared/home")
	return s
}

// serve starts a server that is attached at an address, and has the user's helpers fail the same test.
func (s *attachScene) serve(t *testing.T, address string, flags ...string) *toolstest.Process {
	s.user.t = t
	flags = append(flags, "--attach", address, "--share-tab", "*/shared/*")
	flags = append(flags, "--pace", "fast", "--output-dir", t.TempDir())
	return toolstest.Start(t, toolstest.Command(t, nil, flags...))
}

func wantPages(t *testing.T, c *toolstest.Process, want ...string) {
	t.Helper()
	var got []string
	for _, page := range c.OK("list_pages", nil).Get("pages").Arr() {
		got = append(got, page.Get("url").Str())
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the pages are %q, want %q", got, want)
	}
}

func TestAttach(t *testing.T) {
	t.Parallel()
	s := newAttachScene(t)
	t.Run("sharing", s.testSharing)
	t.Run("guards", s.testGuards)
	t.Run("live view", s.testLiveView)
	t.Run("kill", s.testKill)
	t.Run("commands", s.testCommands)
	t.Run("restart", s.testRestart)
}

func (s *attachScene) testSharing(t *testing.T) {
	c := s.serve(t, s.user.address(), "--caps", "all", "--dialogs", "accept")
	home := s.app + "/shared/home"
	before := s.user.addresses()
	wantPages(t, c, home)
	sharedID := c.OK("list_pages", nil).Is("pages.0.shared", true).Is("pages.0.title", "Home").Str("pages.0.pageId")

	// A first navigation gets a tab of its own, in the browser's own persona.
	c.Go(s.app + "/own")
	wantPages(t, c, home, s.app+"/own")
	own, users := s.site.Await("/own").Header, s.site.Await("/private").Header
	if own.Get("User-Agent") != users.Get("User-Agent") || own.Get("Cookie") != "app=1" {
		t.Errorf("the agent's tab sent %v, and the user's %v", own, users)
	}
	c.Go(s.app + "/own2")
	c.OK("navigate_back", nil).Is("url", s.app+"/own").Lacks("still loading")
	c.OK("snapshot", nil).Has("A plain page")

	// Frames from before the connection can be used, also those of another process.
	c.OK("select_page", object{"pageId": sharedID})
	c.Click(c.OK("snapshot", nil).Ref("Inner"))
	c.Click("text=Press")
	if told := s.site.Told(2); !slices.Equal(told, []string{"inner", "pressed"}) {
		t.Errorf("the shared tab saw %q", told)
	}
	c.Fails("close_page", nil, "unsupported", "not_started").Has("still open")
	c.Fails("open_session", nil, "unsupported", "not_started").Has("attached")

	saved := c.Click("text=File").Str("changes.downloads.0.path")
	if content, _ := os.ReadFile(saved); string(content) != "figures" {
		t.Errorf("the agent's download %q holds %q", saved, content)
	}
	c.Click("text=Save").Is("changes.downloads.0.state", "completed")
	c.Click("text=Made").Is("changes.downloads.0.state", "completed").Has("its own download folder")
	c.OK("list_downloads", nil).Lacks("failed")
	s.shared.run("location = '/file'")
	browsertest.Eventually(t, "the user's download in their own folder", func() bool {
		_, err := os.Stat(filepath.Join(s.user.downloads, "report.txt"))
		return err == nil
	})
	for _, tab := range []usersTab{s.private, s.shared} {
		tab.answerPrompt(s.site, func() { c.OK("list_pages", nil) })
	}

	c.OK("list_cookies", nil).Has("app.localhost").Lacks("bank")
	c.Fails("set_cookies", object{"cookies": []object{{"name": "login", "value": "x", "url": s.bank}}},
		"unsupported", "not_started")
	c.OK("save_storage_state", object{"path": "state.json"}).Is("cookies", 1)
	c.OK("clear_cookies", nil).Is("cleared", 1)
	if s.private.run("document.cookie") == "" || s.shared.run("document.cookie") != "" {
		t.Error("clear_cookies has to clear the shared site's cookies, and those alone")
	}

	// The server's session with the popup may come before or after the file.
	c.Click("text=Export")
	c.OK("list_downloads", nil).Lacks("in_progress")
	c.Click("text=Fine").Has("newPages")
	wantPages(t, c, home, s.app+"/own", s.app+"/popup")

	// The address decides, whoever changes it.
	c.Click("text=Leave").Has("does not share").Lacks("Balance", "Private")
	wantPages(t, c, s.app+"/own", s.app+"/popup")
	s.shared.visit(home)
	wantPages(t, c, s.app+"/own", s.app+"/popup", home)
	countPages := func() int { return len(c.OK("list_pages", nil).Get("pages").Arr()) }
	s.shared.run("history.pushState(null, '', '/elsewhere')")
	browsertest.Eventually(t, "the tab to go", func() bool { return countPages() == 2 })
	s.shared.run("history.pushState(null, '', '/shared/home')")
	browsertest.Eventually(t, "its return", func() bool { return countPages() == 3 })

	c.Stop()
	s.user.awaitAddresses(t, before...)
}

func (s *attachScene) testGuards(t *testing.T) {
	c := s.serve(t, s.user.socket, "--allowed-host", "app.localhost", "--allowed-host", "frame.localhost",
		"--block", "images")
	home := s.app + "/shared/home"
	tryAll := func() {
		for _, target := range []string{"text=Link", "text=Bounce", "text=Tab", "text=Window"} {
			c.Click(target).Has("blockedHosts", "bank.localhost").Is("url", home)
		}
		c.OK("click", object{"target": "text=Link", "button": "middle"}).Has("blockedHosts")
	}
	tryAll()
	c.Click("text=Export").Is("changes.downloads.0.state", "completed").Lacks("newPages")
	images := len(s.site.Requests("/framed.png"))
	c.OK("open_page", object{"url": home})
	tryAll()
	s.shared.run("void open('" + s.bank + "/forbidden')")
	browsertest.Eventually(t, "word of the blocked popup", func() bool {
		return strings.Contains(strings.Join(c.OK("list_pages", nil).Texts(), ""), "was blocked")
	})
	if len(s.site.Requests("/forbidden")) > 0 || len(s.site.Requests("/framed.png")) > images {
		t.Errorf("a guard let a request through: %v", s.site.Requests("/forbidden"))
	}

	// The user's other tabs and their popups go anywhere, and are never listed.
	s.private.run("void open('/users-popup'); void (new Image().src = '/users.png')")
	s.site.Await("/users-popup")
	s.site.Await("/users.png")
	s.shared.run("void open('/from-shared')")
	s.site.Await("/from-shared")
	s.user.open(s.bank + "/shared/not-allowed")
	wantPages(t, c, home, home)
	_ = c.Cmd.Process.Signal(syscall.SIGTERM)
	c.Stop()
	for _, address := range []string{s.bank + "/users-popup", s.app + "/from-shared", home} {
		if !slices.Contains(s.user.addresses(), address) {
			t.Errorf("the user's %s is gone", address)
		}
	}
}

func (s *attachScene) testKill(t *testing.T) {
	c := s.serve(t, s.user.address(), "--mode", "draft", "--allowed-host", "app.localhost")
	c.OK("type_text", object{"target": "input", "text": "x"}).Has("submissionStopped")
	if len(s.site.Requests("/submitted")) > 0 {
		t.Error("draft mode let a shared tab's form through")
	}
	// A server that hangs holds up no tab that it doesn't have.
	_ = c.Cmd.Process.Signal(syscall.SIGSTOP)
	s.private.visit(s.bank + "/private?again")
	_ = c.Cmd.Process.Kill()
	c.Stop()
	s.shared.run("document.forms[0].requestSubmit()")
	s.site.Await("/submitted")
	s.shared.visit(s.bank + "/free")
	s.shared.visit(s.app + "/shared/home")
}

func (s *attachScene) testCommands(t *testing.T) {
	s.user.t = t
	before := s.user.addresses()
	scraped := filepath.Join(t.TempDir(), "pages.jsonl")
	for _, command := range []struct {
		args []string
		want string
	}{
		{[]string{"doctor", "--share-tab", s.app + "/shared/*"}, "shared tabs: 1"},
		{[]string{"scrape", s.app + "/scraped", "--output", scraped}, ""},
	} {
		args := slices.Concat(command.args, []string{"--attach", s.user.address(), "--output-dir", t.TempDir()})
		stdout, stderr, code := toolstest.Run(t, toolstest.Command(t, nil, args...))
		if code != 0 || !strings.Contains(stdout, command.want) {
			t.Errorf("%s exits with %d and prints %s%s", args[0], code, stdout, stderr)
		}
	}
	if record, _ := os.ReadFile(scraped); !strings.Contains(string(record), "A plain page") {
		t.Errorf("scrape wrote %s", record)
	}
	s.user.awaitAddresses(t, before...)
}

func (s *attachScene) testRestart(t *testing.T) {
	c := s.serve(t, s.user.socket)
	c.Fails("snapshot", nil, "no_such_page", "not_started").Has("select_page")
	for _, page := range c.OK("list_pages", nil).Get("pages").Arr() {
		if page.Get("title").Str() == "Home" {
			c.OK("select_page", object{"pageId": page.Get("pageId").Str()})
		}
	}
	click := object{"target": c.OK("snapshot", nil).Ref("Press")}
	s.user.stop()
	browsertest.Eventually(t, "word of the loss", func() bool {
		return strings.Contains(strings.Join(c.Call("get_status", nil).Texts(), ""), "went away")
	})
	c.Fails("list_pages", nil, "launch_failed", "not_started").Has("could not attach", s.user.port)
	c.Fails("navigate", object{"url": s.app}, "launch_failed", "not_started")
	stdout, _, code := toolstest.Run(t, toolstest.Command(t, nil, "doctor", "--attach", s.user.address()))
	if code != 1 || !strings.Contains(stdout, "could not attach") {
		t.Errorf("doctor exits with %d and prints %s", code, stdout)
	}

	startUsersBrowser(t, s.user.port).open(s.app + "/shared/home")
	c.Fails("click", click, "stale_ref", "not_started")
	c.OK("snapshot", nil).Has("Press")
}

func TestAttachRefusals(t *testing.T) {
	t.Parallel()
	const address = "http://127.0.0.1:1"
	file := func(text string) []string {
		path := filepath.Join(t.TempDir(), "config.toml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return []string{"--config", path}
	}
	for want, args := range map[string][]string{
		"--persona-seed, --proxy can't": {"--attach", address, "--proxy", address, "--persona-seed", "a"},
		"--extension, --ca-cert can't":  {"--attach", address, "--extension", "e", "--ca-cert", "c"},
		"--headed can't":                {"--attach", address, "--headed"},
		"--window-size can't":           {"--attach", address, "--window-size", "900x700"},
		"--strict-hosts can't":          {"--attach", address, "--strict-hosts", "--allowed-host", "localhost"},
		"--browser-arg can't":           {"--attach", address, "--browser-arg=--mute-audio"},
		"only with --attach":            {"--share-tab", "*"},
		"debugging address":             {"--attach", "9222"},
		"address of one tab":            {"--attach", "ws://127.0.0.1:1/devtools/page/A"},
		"can match no tab":              {"--attach", address, "--share-tab", "mail.example/*"},
		"line 3: --profile-dir can't":   file("[sessions.a]\nattach = '" + address + "'\nprofile-dir = 'p'"),
		"can't attach to one browser":   file("attach = '" + address + "'\n[sessions.a]\n[sessions.b]"),
	} {
		_, err := newCommandLine(commands()[0]).parse(args)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", args, err, want)
		}
	}
	args := file("persona-seed = 'a'\n[sessions.a]\n[sessions.b]\npersona-seed = ''\nattach = '" + address + "'")
	in, err := newCommandLine(commands()[0]).parse(args)
	if err != nil || in.config.Browser.Attach != nil || in.config.MoreSessions[0].Browser.Attach == nil {
		t.Fatalf("one session of two could not attach: %v", err)
	}
	attached := in.config.MoreSessions[0]
	attached.Browser.Path = ""
	if missing := missingBuilds(attached); len(missing) > 0 {
		t.Errorf("onboard would offer to download %v", missing)
	}
}
