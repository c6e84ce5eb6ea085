// Package browser runs one browser and acts on its pages. With its internal packages, it is the only part of the
// server that speaks CDP.
//
// A Browser is safe for concurrent use. Calls on one Page take turns through Page.Lock; different pages proceed at
// once. WaitFor, Observe, Watch, Close and a person's Control take no turn.
//
// # Layers
//
// A file's name shows its layer, and a file uses only its own layer and those below it. The test in internal/layers
// checks that, and lists the files of the core.
//
//	lifecycle_*  starts and stops the browser, and has the calls that may have to start it
//	read_*       snapshots, text, screenshots and waits
//	action_*     clicks, typing, navigation and the like, which settle and report what changed
//	input_*      the timing and the CDP events of mouse and keys
//	event_*      handlers of CDP events
//	the core     the state of pages, frames, documents and refs, and the ways to call a page and to wait
//
// # Locking
//
// One mutex, Browser.mu, guards the state of the browser, its pages and their frames. A function needs it held if its
// name ends in Locked, or if it is a handler in event_dispatch.go's table or one that they call, all named on…. Other
// code reads the state through locked, writes it through Browser.update, and waits for it with Browser.await or
// Browser.until.
//
// Only event handlers write what the browser reports: which pages and frames exist, their addresses, load states,
// requests and dialogs. Calls write their own bookkeeping, such as refs, the current page and the navigation that
// they are about to ask for. The one exception is learnFrames, which asks for the frames that a tab had before we
// attached to it. Handlers run on the goroutine that reads the connection, so the state is never older than a reply,
// and a handler that waited for a reply would wait for ever.
//
// The holder of the mutex may Post a command. It must not wait for a reply, touch a file or call slog. It logs through
// internal/asynclog, and hands other work to Browser.spawn. Locks are taken in this order: a page's turn,
// Browser.lifecycle, instance.opening, instance.cookieJar or instance.intercepting, document.installing, Browser.mu,
// and last the route table's own or the forwarder's.
//
// # Panics
//
// A panic fails the work that it happened in, and the program goes on. Goroutines start through Browser.spawn or run
// their work through fault.Catch, and the mutex is released in a defer. After a panic in an event's handler the state
// can't be trusted, so the page counts as crashed, or for an event of no page, the browser is closed.
//
// # Glossary
//
//   - An instance is one run of the browser. A Browser starts a new one after the last has exited.
//   - An attached browser is one that the user runs. A shared page is a tab of theirs that calls may use.
//   - A listed page has an id, and callers see it. A background page has none. The placeholder is a blank background
//     page that keeps the window open.
//   - A session is CDP's channel to one target: a tab, a frame in another process, or a worker.
//   - A document is one load of a frame. The page script runs in each, in a world that the page can't see.
//   - A turn is the right to use a page, which Page.Lock gives to one call at a time.
//   - A ref, such as e12, is a snapshot's name for an element. No number is used twice. A ref goes stale when a later
//     snapshot or a navigation retires it, when its element leaves, or when the page reuses that for something else.
//   - A passage is a run of text that no block or control interrupts. The front is what lies on top of a page or in
//     its viewport, which a snapshot that has to be cut shows first.
//   - A twin is a control with the same role and name as another, such as the Delete button of each row. Its ref
//     also remembers the row.
//   - An action is one call's input to a page. Its activity is what the browser reports meanwhile.
//   - A watch is the page script's note of what a document shows before an action, from which it tells what appeared.
//     Page.Watch is something else: it gives the live view its pictures.
//   - To settle is to wait for what an action began: navigations, requests, rendering, popups and downloads.
//   - An outcome says how much of a call reached the page: completed, not_started, partial or unknown.
//   - An obstacle is what keeps a page from answering: a dialog, a crash, or the end of the page or the browser.
//   - A notice tells the next result of something that happened outside any call.
//   - A route answers or aborts requests in place of their site. An exchange is a request with its answer, as the
//     Archive gets it. A capture keeps the JSON answers to a page's scripts.
//   - A seed of sessionStorage waits in a tab until that shows its origin. It has nothing to do with a persona's seed.
//   - A demonstration follows what a person does, and tells it as steps.
package browser
