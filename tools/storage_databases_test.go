package tools_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

const databaseApp = `<script>
document.title = 'session ' + sessionStorage.token;
if (location.search === '?leave') { sessionStorage.clear(); location.replace('/'); }
const done = (request) => new Promise((resolve, reject) => {
	request.onsuccess = request.oncomplete = () => resolve(request.result);
	request.onerror = () => reject(request.error);
});
const open = (name, version, upgrade) => {
	const request = indexedDB.open(name, version);
	request.onupgradeneeded = () => upgrade(request.result);
	return done(request);
};
async function fill() {
	sessionStorage.token = 'é"</' + 'script>';
	const loop = { name: 'loop' };
	loop.self = loop;
	(await open('app', 3, (db) => {
		const pairs = db.createObjectStore('pairs', { keyPath: ['a', 'b'] });
		pairs.createIndex('both', ['b', 'a'], { unique: true });
		pairs.createIndex('tags', 'tags', { multiEntry: true });
		pairs.add({ a: 1, b: 'x', tags: ['p', 'q'], none: null });
		db.createObjectStore('counted', { keyPath: 'id', autoIncrement: true }).add({ v: 'first' });
		const loose = db.createObjectStore('loose');
		loose.add({ when: new Date(1e12), big: 2n ** 70n, words: new Uint16Array([1, 2, 3]).subarray(1),
			gone: undefined, raw: new Uint8Array([255]).buffer, map: new Map([[1, new Set(['s'])]]),
			pattern: /a/gi, loop }, new Date(5));
		loose.add('text', ['k', 2]);
		loose.add(7, new Uint8Array([9]));
	})).close();
}
async function fillOdd() {
	(await open('odd', 1, (db) => {
		const store = db.createObjectStore('odd');
		[0, '', false, null, NaN, -0, '\ud800'].forEach((value, key) => store.add(value, key));
		db.createObjectStore('self', { keyPath: '' }).add('me');
	})).close();
}
function show(value, above = []) {
	if (value === null || typeof value !== 'object') {
		return typeof value + ':' + (Object.is(value, -0) ? '-0' : escape(value));
	}
	if (above.includes(value)) return 'loop';
	const kind = value.constructor.name;
	if (kind === 'Date' || kind === 'RegExp') return kind + (value.toJSON?.() ?? value);
	if (kind === 'ArrayBuffer') value = new Uint8Array(value);
	const entries = value.entries ? [...value.entries()] : Object.entries(value);
	return kind + '(' + entries.map(([k, v]) => k + '=' + show(v, [...above, value])) + ')';
}
async function dump(name = 'app') {
	const db = await done(indexedDB.open(name));
	const parts = [db.version];
	for (const each of db.objectStoreNames) {
		const store = db.transaction(each).objectStore(each);
		const indexes = [...store.indexNames].map((n) => store.index(n))
			.map((i) => [i.keyPath, i.unique, i.multiEntry]);
		const content = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
		parts.push(each, show([store.keyPath, store.autoIncrement, indexes, content]));
	}
	db.close();
	return parts.join(' ');
}
</script>`

const loadedSession = `session é"</script>`

// One browser plays several: a file is loaded under another host's name, where there is no storage yet.
func TestStorageStateCarriesDatabasesAndSessionStorage(t *testing.T) {
	t.Parallel()
	c, site := own(t, func(c *tools.Config) {
		c.Caps = []string{"storage"}
		c.AllowEval = true
	})
	site.Page("/", databaseApp)
	c.Go(site.At("a.localhost"))
	script(c, "fill().then(fillOdd)")
	app, odd := script(c, "dump()"), script(c, "dump('odd')")
	if !strings.Contains(app, "bigint:1180591620717411303424") || !strings.Contains(odd, "NaN") {
		t.Fatalf("the page holds %s and %s", app, odd)
	}
	path := c.OK("save_storage_state", args{"path": "a.json"}).
		Is("databases", 2).Is("sessionItems", 1).Is("notCarried", nil).Str("path")
	saved := content(t, path)
	under := func(host, state string) args {
		write(t, filepath.Join(filepath.Dir(path), "moved.json"), strings.ReplaceAll(state, "a.localhost", host))
		return args{"path": "moved.json"}
	}

	t.Log("The databases are whole, and sessionStorage comes once, before the first script.")
	c.OK("load_storage_state", under("b.localhost", saved)).Is("databases", 2)
	c.Go(site.At("b.localhost")).Is("title", loadedSession)
	same(t, script(c, "dump()"), app)
	same(t, script(c, "dump('odd')"), odd)
	script(c, "sessionStorage.clear()")
	c.Go(site.At("a.localhost"))
	c.Go(site.At("b.localhost")).Is("title", "session undefined")
	c.OK("load_storage_state", under("c.localhost", saved))
	c.OK("open_page", args{"url": site.At("c.localhost") + "/?leave"})
	c.Go(site.At("c.localhost")).Is("title", "session undefined")

	t.Log("A page that has the database open gets its records, but keeps it from being replaced by another version.")
	script(c, `open('app').then((db) => done(db.transaction('loose', 'readwrite').objectStore('loose').clear())
		.then(() => { window.held = db }))`)
	c.OK("load_storage_state", under("c.localhost", saved))
	same(t, script(c, "dump()"), app)
	same(t, script(c, "'' + sessionStorage.length"), "1")
	newer := strings.Replace(saved, `"version": 3`, `"version": 4`, 1)
	c.Fails("load_storage_state", under("c.localhost", newer), "invalid_argument", "partial").Has("Close the pages")
	script(c, "held.close()")
	broken := strings.Replace(newer, `"a": 1,`, "", 1)
	c.Fails("load_storage_state", under("c.localhost", broken), "invalid_argument", "partial").Has("was not loaded")
	same(t, script(c, "dump()"), app)
	c.OK("load_storage_state", under("c.localhost", newer))
	same(t, script(c, "dump()"), "4"+app[1:])

	t.Log("Saving names what it can't carry.")
	script(c, `open('files', 1, (db) => db.createObjectStore('s').add({ token: 'kept', photo: new Blob(['x']) }, 1))
		.then((db) => db.close())`)
	c.OK("save_storage_state", args{"path": "lossy.json"}).Has("notCarried", "c.localhost", "Blob", "files")
	c.OK("save_storage_state", args{"path": "lean.json", "indexedDB": false, "sessionStorage": false}).Is("origins", 0)

	t.Log("Playwright loads our file, and we load Playwright's.")
	theirs := filepath.Join(t.TempDir(), "theirs.json")
	playwright := exec.Command("node", browsertest.Node(t, "storage-state.js"),
		browsertest.Chrome(t), browsertest.LoopbackOnly, path, site.At("a.localhost"), theirs)
	out, log, code := toolstest.Run(t, playwright)
	if code != 0 {
		t.Fatal(log)
	}
	same(t, out, app)
	c.OK("load_storage_state", under("d.localhost", expect.Read(t, theirs))).Has("have no key (1)")
	c.Go(site.At("d.localhost"))
	same(t, script(c, "dump()"), app)
}
