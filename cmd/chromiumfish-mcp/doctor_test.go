package main_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy/proxytest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

const doctorPassword = "sesame"

// withoutBrowser makes a run quick where the browser is not the subject.
var withoutBrowser = []string{"CHROME_BIN=/nonexistent/chrome"}

// consult runs doctor --json and returns each check as "status: detail mend". It verifies what holds for every run.
func consult(t *testing.T, env []string, flags ...string) map[string]string {
	t.Helper()
	out, log, code := toolstest.Run(t, toolstest.Command(t, env, append([]string{"doctor", "--json"}, flags...)...))
	lacks(t, out+log, doctorPassword)
	var report struct {
		OK     bool
		Checks []struct{ Name, Status, Detail, Mend string }
	}
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		t.Fatalf("%v in %q, with the log %q", err, out, log)
	}
	checks := map[string]string{}
	healthy := true
	for _, c := range report.Checks {
		checks[c.Name] = fmt.Sprintf("%s: %s %s", c.Status, c.Detail, c.Mend)
		healthy = healthy && c.Status != "fail"
		if (c.Status == "fail" || c.Status == "warn") && c.Mend == "" {
			t.Errorf("%s has no mend: %s", c.Name, checks[c.Name])
		}
	}
	if report.OK != healthy || (code == 0) != healthy {
		t.Errorf("ok is %v and the exit code %d for %s", report.OK, code, out)
	}
	return checks
}

func describeFiles(t *testing.T, dir string) string {
	t.Helper()
	var listing strings.Builder
	expect.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			fmt.Fprintln(&listing, path, info.Size(), info.Mode(), info.ModTime())
		}
		return err
	}))
	return listing.String()
}

func TestLongDoctorOnAKeptProfile(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "profile")
	holder := serve(t, nil, "--profile-dir", dir, "--persona-seed", "kept")
	holder.OK("open_page", nil)
	has(t, consult(t, withoutBrowser, "--profile-dir", dir)["profile"], "fail: ",
		fmt.Sprint("process ", holder.Cmd.Process.Pid), "Stop that server")
	holder.OK("snapshot", nil)
	holder.Stop()

	before := describeFiles(t, dir)
	has(t, consult(t, withoutBrowser, "--profile-dir", dir, "--persona-seed", "other")["profile"], "fail: ",
		`belongs to --persona-seed "kept"`)

	outside := browsertest.NewSite(t)
	auditLog := filepath.Join(t.TempDir(), "audit.jsonl")
	address, proxyLog := proxytest.Tinyproxy(t, "ada", doctorPassword)
	checks := consult(t, nil, "--profile-dir", dir, "--proxy", "http://ada:"+doctorPassword+"@"+address,
		"--audit-log", auditLog,
		"--allowed-host", "a.localhost", "--strict-hosts", "--mode", "read", "--ip-lookup-url", outside.URL,
		"--download-mirror", outside.URL)
	for _, name := range []string{"browser", "launch", "display", "cache", "proxy", "profile", "policy", "persona"} {
		has(t, checks[name], "ok: ")
	}
	has(t, checks["persona"], `seed "kept"`, "finds nothing")
	has(t, checks["policy"], "mode read", "a.localhost", "--strict-hosts")
	has(t, checks["timezone"], "warn: not looked up")
	has(t, proxyLog(), "/ping")
	if after := describeFiles(t, dir); after != before {
		t.Errorf("the profile changed from\n%s\nto\n%s", before, after)
	}
	if _, err := os.Stat(auditLog); err == nil || len(outside.Requests("")) > 0 {
		t.Errorf("doctor wrote the audit log (%v) or asked a service: %v", err, outside.Requests(""))
	}
}

func TestLongDoctorCatchesStealthJSWithoutADisplayOrADownload(t *testing.T) {
	t.Parallel()
	mirror := browsertest.NewSite(t)
	env := []string{"CHROME_BIN=", "DISPLAY=", "WAYLAND_DISPLAY=", "CHROMIUMFISH_CACHE_DIR=" + t.TempDir()}
	checks := consult(t, env, "--headed", "--stealth-js", "--download-mirror", mirror.URL)
	has(t, checks["browser"], "warn: ", "not downloaded", "chromiumfish-mcp install")
	has(t, checks["display"], "fail: ", "xvfb-run")
	has(t, checks["persona"], "fail: ", "contradiction: ", "Drop --stealth-js")
	if asked := mirror.Requests(""); len(asked) > 0 {
		t.Errorf("doctor asked the mirror: %v", asked)
	}
}

func TestDoctorNamesEachFault(t *testing.T) {
	t.Parallel()
	socks, _ := proxytest.Microsocks(t, "ada", "another")
	file := shellScript(t, "echo 'error while loading shared libraries: libnss3.so' >&2; exit 127")
	for _, c := range []struct {
		env, flags  []string
		check, want string
	}{
		{nil, nil, "browser", "fail: the browser can't be run"},
		{nil, nil, "persona", "skip: "},
		{[]string{"CHROME_BIN="}, []string{"--engine", "chromiumfish", "--browser-version", "1.2.3.4"}, "browser",
			"fail: ChromiumFish is not downloaded"},
		{[]string{"CHROME_BIN=" + file}, nil, "launch", "A system library is missing"},
		{nil, []string{"--proxy", "http://ada:" + doctorPassword + "@127.0.0.1:1"}, "proxy", "Start the proxy"},
		{nil, []string{"--proxy", "socks5://ada:" + doctorPassword + "@" + socks}, "proxy",
			"fail: proxy authentication failed"},
		{[]string{"CHROMIUMFISH_CACHE_DIR=" + file}, nil, "cache", "fail: "},
		{nil, []string{"--profile-dir", filepath.Dir(file)}, "profile", "holds other files"},
		{nil, []string{"--output-dir", filepath.Join(file, "out")}, "policy", "Give --output-dir"},
		{nil, []string{"--upload-dir", filepath.Dir(file)}, "policy", "--allowed-host"},
		{[]string{"TZ=UTC"}, nil, "timezone", "warn: the host's zone is UTC"},
		{[]string{"TZ=Europe/Berlin"}, nil, "timezone", "ok: Europe/Berlin"},
	} {
		has(t, consult(t, slices.Concat(withoutBrowser, c.env), c.flags...)[c.check], c.want)
	}
}

func TestDoctorReportsRefusedFlagsAsJSON(t *testing.T) {
	t.Parallel()
	missing := filepath.Join(t.TempDir(), "missing")
	for _, c := range []struct {
		env, flags []string
		want       string
	}{
		{nil, []string{"--secrets", missing}, "--secrets: "},
		{nil, []string{"--storage-state", missing}, "--storage-state: "},
		{nil, []string{"--upload-dir", shellScript(t, "")}, "--upload-dir: "},
		{nil, []string{"--allowed-host", "http://ada:" + doctorPassword + "@a.test"}, "--allowed-host: "},
		{nil, []string{"--persona-sed", "a"}, "Did you mean --persona-seed?"},
		{nil, []string{"stray"}, "an argument too many"},
		{[]string{"CHROMIUMFISH_MCP_HEADED=maybe"}, nil, "CHROMIUMFISH_MCP_HEADED"},
		{[]string{"CHROMIUMFISH_MCP_ALLOWED_HOSTS=a.test"}, nil, "sets no flag"},
	} {
		has(t, consult(t, slices.Concat(withoutBrowser, c.env), c.flags...)["flags"], "fail: ", c.want)
	}
	out, _, _ := toolstest.Run(t, toolstest.Command(t, withoutBrowser, "doctor", "--idle-timeout", "soon", "--json"))
	has(t, out, `"name": "flags"`, "give a time such as")
	has(t, refuses(t, withoutBrowser, "doctor", "--secrets", missing), "--secrets: ")
}

func TestDoctorAndTheServerRefuseTheSameFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	expect.Write(t, filepath.Join(dir, "chromiumfish-mcp.log"), "")
	serve(t, nil, "--profile-dir", dir).Fails("open_page", nil, "profile_unusable", "not_started").
		Has("holds other files")
	has(t, consult(t, withoutBrowser, "--profile-dir", dir)["profile"], "fail: ", "holds other files")
}

func TestDoctorPrintsTextWithMends(t *testing.T) {
	t.Parallel()
	out, _, code := toolstest.Run(t, toolstest.Command(t, withoutBrowser, "doctor"))
	has(t, out, "fail  browser ", "Mend: Install Chrome", "ok    cache ")
	if code != 1 {
		t.Errorf("the exit code is %d, want 1", code)
	}
}
