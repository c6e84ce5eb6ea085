package main_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

const (
	headerToken = "tok-4f9a=77,c1"
	setupKey    = "JBSWY3DPEHPK3PXPJBSWY3DP"
)

func writeExtension(t *testing.T, manifest string, files map[string]string) string {
	dir := t.TempDir()
	expect.Write(t, filepath.Join(dir, "manifest.json"),
		`{"manifest_version": 3, "name": "Test", "version": "1" /* a comment */`+manifest+`}`)
	for name, text := range files {
		expect.Write(t, filepath.Join(dir, name), text)
	}
	return dir
}

// greeter opens a page of its own when asked, and has the site's page tell once that has run.
func greeter(t *testing.T) string {
	return writeExtension(t, `, "background": {"service_worker": "worker.js"},
		"content_scripts": [{"matches": ["http://*/extended"], "js": ["content.js"], "run_at": "document_end"}]`,
		map[string]string{
			"content.js": `document.title = 'extended';
				chrome.runtime.sendMessage('open').then((answer) => fetch('/' + answer));`,
			"worker.js": `let waiting;
				chrome.runtime.onMessage.addListener((message, _, answer) => {
					if (message !== 'open') return waiting(message);
					waiting = answer;
					chrome.tabs.create({ url: 'hello.html' });
					return true;
				});`,
			"hello.html": `<script src="hello.js"></script>`,
			"hello.js":   `chrome.runtime.sendMessage('greeted')`,
		})
}

func TestSigningIn(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	authority := certify(t, nil, "Ours", time.Hour)
	expect.Write(t, in("ca.pem"), asPEM(authority))
	expect.Write(t, in("secrets.env"), "KEY=otpauth://totp/x?secret="+setupKey+"\nKEY_HOSTS=a.localhost\n"+
		"WORD=hunter2\nWORD_HOSTS=a.localhost\n")
	site := browsertest.NewSite(t)
	trusted := serveTLS(t, certify(t, authority, "localhost", time.Hour), site)
	expect.Write(t, in("state.json"),
		`{"origins": [{"origin": "`+site.At("c.localhost")+`", "sessionStorage": [{"name": "who", "value": "ann"}]}]}`)

	p := serve(t, nil, "--profile-dir", in("profile"), "--ca-cert", in("ca.pem"), "--extension", greeter(t),
		"--header", "A.localhost=X-Pass: Bearer "+headerToken, "--header", "a.localhost:1=X-Port:1",
		"--allowed-host", "localhost", "--secrets", in("secrets.env"), "--record", in("steps.json"),
		"--audit-log", in("audit.jsonl"), "--caps", "all", "--output-dir", in("out"),
		"--header", "sub.b.localhost=Cookie:mine=1", "--storage-state", in("state.json"))
	site.Page("/who", `<script>document.title = sessionStorage.who</script>`)
	p.Go(site.At("c.localhost")+"/who").Is("title", "ann")
	checkExtension(p, site)
	checkHeaders(t, p, site)
	p.Go(site.At("sub.b.localhost") + "/echo")
	p.Go(site.At("sub.b.localhost") + "/cookies")
	has(t, site.Await("/cookies").Header.Get("Cookie"), "mine=1; jar=1")
	checkAuthority(t, p, authority, site)
	p.Go(trusted).Is("title", "Plain")
	code := checkCodes(t, p, site)
	p.Stop()
	has(t, expect.Read(t, in("steps.json")), "{{totp:KEY}}")
	lacks(t, expect.Read(t, in("steps.json"))+expect.Read(t, in("audit.jsonl"))+p.Log(), code, setupKey, headerToken)

	t.Log("The profile keeps neither the authority nor the extension.")
	p = serve(t, nil, "--profile-dir", in("profile"))
	has(t, p.Call("navigate", toolstest.Args{"url": trusted + "/again"}).Text, "ERR_CERT_AUTHORITY_INVALID")
	p.Go(site.URL+"/extended").Is("title", "Plain")
}

func checkExtension(p *toolstest.Process, site *browsertest.Site) {
	p.Go(site.At("b.localhost")+"/extended").Is("title", "extended").Lacks("service worker")
	site.Await("/greeted")
	p.OK("list_pages", nil).Is("pages.1", nil).Lacks("chrome-extension")
}

func checkHeaders(t *testing.T, p *toolstest.Process, site *browsertest.Site) {
	ours, other := site.At("a.localhost"), site.At("b.localhost")
	site.Handle("/hop", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		http.Redirect(w, r, r.URL.RawQuery, http.StatusTemporaryRedirect)
	})
	site.Handle("/echo", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "jar", Value: "1"})
		browsertest.HTML("<title>"+r.Header.Get("X-Pass")+"</title>")(w, r)
	})
	site.Handle("/worker.js", browsertest.Content("text/javascript", `fetch('/from' + location.search.slice(1))`))
	site.Page("/frame", `<script>new Worker('/worker.js?Worker')</script>`)
	site.Page("/ours", fmt.Sprintf(`<img src="/picture"><script>
		new SharedWorker('/worker.js?Shared');
		navigator.serviceWorker.register('/worker.js?Service');
		fetch('/hop?%[1]s/fetchedAway', { method: 'POST', body: 'sent' });
		fetch('/large', { method: 'POST', body: 'x'.repeat(3e6) });
		fetch('%[2]s/subdomain')</script>`, other, site.At("sub.a.localhost")))
	site.Page("/other", fmt.Sprintf(`<iframe src="%[1]s/frame"></iframe><a href="%[1]s/popup" target="_blank">Open</a>
		<script>fetch('/hop?%[1]s/fetchedHome')</script>`, ours))
	site.Handle("/picture", browsertest.Content("image/svg+xml",
		`<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>`))

	p.Go(other+"/hop?"+ours+"/echo").Is("title", "Bearer {{hidden}}")
	p.Go(ours + "/hop?/hop?" + other + "/hop?" + ours + "/hop?" + other + "/away")
	p.Go(ours + "/ours")
	for _, path := range []string{"/fromShared", "/fromService", "/subdomain", "/large"} {
		site.Await(path)
	}
	has(t, site.Await("/fetchedAway").Body, "sent")
	has(t, site.Await("/ours").Header.Get("Cookie"), "jar=1")
	p.OK("save_asset", toolstest.Args{"target": "img"})
	p.Go(other + "/other")
	site.Await("/fromWorker")
	site.Await("/fetchedHome")
	p.Click("a")
	site.Await("/popup")
	p.Fails("navigate", toolstest.Args{"url": ours + "/hop?" + site.URL + "/forbidden"}, "host_blocked", "partial")

	for _, r := range site.Requests("") {
		want := ""
		if strings.HasPrefix(r.Host, "a.localhost") {
			want = "Bearer " + headerToken
		}
		leaksCookie := want == "" && r.Header.Get("Cookie") != ""
		if r.Header.Get("X-Pass") != want || r.Header.Get("X-Port") != "" || r.Method == "OPTIONS" || leaksCookie {
			t.Errorf("%s %s%s got %v", r.Method, r.Host, r.Path, r.Header)
		}
	}
}

// checkCodes returns the code that was typed.
func checkCodes(t *testing.T, p *toolstest.Process, site *browsertest.Site) string {
	site.Page("/code", `<input id="one"><p id="boxes">`+strings.Repeat(`<input maxlength="1">`, 6)+`</p>
		<button onclick="location = '/verify?' + [...boxes.children].map((box) => box.value).join('')">Go</button>`)
	site.Page("/verify", `<body><script>
		document.body.append(location.search.replace(/\d{3}/, '$& '), ' jbsw y3dp ehpk 3pxp jbsw y3dp')</script>`)
	typing := func(target, text string) toolstest.Args { return toolstest.Args{"target": target, "text": text} }

	p.Go(site.At("b.localhost") + "/code")
	p.Fails("type_text", typing("#one", "{{totp:KEY}}"), "secret_refused", "not_started")
	p.Go(site.At("a.localhost") + "/code")
	p.Fails("type_text", typing("#one", "{{totp:WORD}}"), "invalid_argument", "not_started").Lacks("hunter2")
	p.Fails("type_text", typing("#one", "{{totp:NONE}}"), "unknown_secret", "not_started")
	p.OK("type_text", typing("#boxes input", "{{totp:KEY}}")).Is("value", nil)
	p.Click("button").Has("/verify?{{totp:KEY}}")
	code := site.Await("/verify").Query
	if !totp.Validate(code, setupKey) {
		t.Errorf("%q is not the current code", code)
	}
	p.OK("get_text", nil).Has("{{totp:KEY}} {{secret:KEY}}")
	return code
}

func TestBadSigningInFlagsAreRefused(t *testing.T) {
	t.Parallel()
	broken := writeExtension(t, `, "background": `, nil)
	for cause, flags := range map[string][]string{
		"HOST=Name:Value":   {"--header", "X-Pass:" + headerToken},
		"one exact host":    {"--header", "*.example.com=X-Pass:" + headerToken},
		"line break":        {"--header", "example.com=X-Pass:" + headerToken + "\r\nX-More: 1"},
		"only the browser":  {"--header", "example.com=Host:" + headerToken},
		"no such file":      {"--ca-cert", filepath.Join(broken, "none.pem")},
		"is no folder":      {"--extension", filepath.Join(broken, "manifest.json")},
		"is missing":        {"--extension", t.TempDir()},
		"no valid manifest": {"--extension", broken},
		"proxy permission": {
			"--extension", writeExtension(t, `, "permissions": ["proxy"]`, nil),
			"--strict-hosts", "--allowed-host", "a",
		},
	} {
		log := refuses(t, nil, flags...)
		has(t, log, cause)
		lacks(t, log, "tok-")
	}
}
