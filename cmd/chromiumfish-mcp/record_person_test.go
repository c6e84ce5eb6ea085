//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// person works a browser through a second connection, whose input a page can't tell from a hand's.
type person struct {
	t       *testing.T
	browser *rod.Browser
	page    *rod.Page
}

// debuggingPort returns a free port, and the flag that has a browser listen on it.
func debuggingPort(t *testing.T) (port int, flag string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	port = listener.Addr().(*net.TCPAddr).Port
	return port, fmt.Sprint("--browser-arg=--remote-debugging-port=", port)
}

func sitDown(t *testing.T, port int) *person {
	var address string
	browsertest.Eventually(t, "the browser's port", func() bool {
		address, _ = launcher.ResolveURL(fmt.Sprint("127.0.0.1:", port))
		return address != ""
	})
	b := rod.New().ControlURL(address).NoDefaultDevice().Context(t.Context()).Timeout(3 * time.Minute)
	b = b.WithPanic(func(err any) { t.Fatalf("%v\n%s", err, debug.Stack()) })
	return &person{t: t, browser: b.MustConnect()}
}

// turnTo waits for a tab whose address has a part, and goes on in it.
func (p *person) turnTo(part string) {
	p.t.Helper()
	browsertest.Eventually(p.t, "a tab at "+part, func() bool {
		for _, target := range p.targets() {
			if target.Type == "page" && strings.Contains(target.URL, part) {
				p.page = p.browser.MustPageFromTargetID(target.TargetID)
				return true
			}
		}
		return false
	})
	p.page.MustActivate().MustWaitLoad()
}

func (p *person) targets() []*proto.TargetTargetInfo {
	all, err := proto.TargetGetTargets{}.Call(p.browser)
	if err != nil {
		p.t.Fatal(err)
	}
	return all.TargetInfos
}

func (p *person) pointAt(css string) proto.Point {
	el := p.page.MustElement(css)
	point := *el.MustScrollIntoView().MustShape().OnePointInside()
	p.page.Mouse.MustMoveTo(point.X, point.Y)
	return point
}

func (p *person) click(css string) {
	p.pointAt(css)
	p.page.Mouse.MustClick(proto.InputMouseButtonLeft)
}

func (p *person) press(keys ...input.Key) { p.page.Keyboard.MustType(keys...) }

func (p *person) write(text string) { p.press([]input.Key(text)...) }

// recordedSteps returns each step of a file as its tool and arguments. The file must be whole at any moment.
func recordedSteps(t *testing.T, path string) (steps []string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	var recording struct {
		Steps []struct {
			Tool      string
			Arguments map[string]any
		}
	}
	if err := json.Unmarshal(data, &recording); err != nil {
		t.Fatalf("the recording is not whole: %v\n%s", err, data)
	}
	for _, step := range recording.Steps {
		steps = append(steps, strings.TrimSuffix(fmt.Sprint(step.Tool, " ", step.Arguments), " map[]"))
	}
	return steps
}

func fileWith(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func textIn(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

// secretsFile defines each NAME=value for the tests' sites.
func secretsFile(t *testing.T, secrets ...string) string {
	var lines []string
	for _, secret := range secrets {
		name, _, _ := strings.Cut(secret, "=")
		lines = append(lines, secret, name+"_HOSTS=127.0.0.1")
	}
	return fileWith(t, "secrets.env", strings.Join(lines, "\n"))
}

const olderFile = "an older file"

// recording is a run of the record command, with a person at its window.
type recording struct {
	t      *testing.T
	site   *browsertest.Site
	person *person
	cmd    *exec.Cmd
	// path is the file of steps, and output the one that holds all that the command has printed.
	path, output string
	// notes is counted by the long tests.
	notes int
}

// startRecording opens the site's first page. The file of steps exists already.
func startRecording(t *testing.T, site *browsertest.Site, flags ...string) *recording {
	r := &recording{t: t, site: site, path: fileWith(t, "steps.json", olderFile), output: fileWith(t, "output", "")}
	port, portFlag := debuggingPort(t)
	r.cmd = toolstest.Command(t, []string{"DISPLAY=" + browsertest.Display(t)},
		append([]string{"record", r.path, site.URL + "/", portFlag}, flags...)...)
	output, err := os.Create(r.output)
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	r.cmd.Stdout = output
	r.cmd.Stderr = output
	if err := r.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = r.cmd.Process.Signal(os.Interrupt)
		_ = r.cmd.Wait()
		if t.Failed() {
			t.Logf("%s\n%s", textIn(r.output), strings.Join(recordedSteps(t, r.path), "\n"))
		}
	})
	r.person = sitDown(t, port)
	r.person.turnTo(site.URL)
	return r
}

// wantEnd waits for the command to end with a code, and to have said each of some things.
func (r *recording) wantEnd(code int, said ...string) {
	r.t.Helper()
	defer time.AfterFunc(time.Minute, func() { _ = r.cmd.Process.Kill() }).Stop()
	if err := r.cmd.Wait(); r.cmd.ProcessState.ExitCode() != code {
		r.t.Fatalf("record ended with %v, not with the code %d", err, code)
	}
	for _, part := range said {
		if !strings.Contains(textIn(r.output), part) {
			r.t.Errorf("the output lacks %q", part)
		}
	}
}

func (r *recording) wantTools(names string) {
	r.t.Helper()
	var tools []string
	for _, step := range recordedSteps(r.t, r.path) {
		tools = append(tools, strings.Fields(step)[0])
	}
	if !slices.Equal(tools, strings.Fields(names)) {
		r.t.Errorf("the steps are not: %s", names)
	}
}

// wantNowhere checks that neither the recording, the output nor any of more files holds one of the texts.
func (r *recording) wantNowhere(texts []string, more ...string) {
	r.t.Helper()
	for _, path := range append(more, r.path, r.output) {
		for _, text := range texts {
			if strings.Contains(textIn(path), text) {
				r.t.Errorf("%s is in %s", text, path)
			}
		}
	}
}

// wantReplay checks that a replay sends the same count requests below /did/ as the person has.
func (r *recording) wantReplay(count int, flags ...string) {
	r.t.Helper()
	flags = append([]string{"replay", r.path, "--pace=fast", "--output-dir", r.t.TempDir()}, flags...)
	_, log, code := toolstest.Run(r.t, toolstest.Command(r.t, nil, flags...))
	var deeds []string
	for _, request := range r.site.Requests("") {
		if strings.HasPrefix(request.Path, "/did/") {
			deeds = append(deeds, request.Path+"?"+request.Query+" "+request.Body)
		}
	}
	if code != 0 || len(deeds) != 2*count || !slices.Equal(deeds[:count], deeds[count:]) {
		r.t.Fatalf("the replay's exit code is %d: %s\nThe site got %q\n%s", code, log, deeds, textIn(r.path))
	}
}
