// Package js embeds the scripts that run in pages. The page script's parts share one scope.
package js

import (
	"embed"
	"path"
	"strings"
	"sync"
)

//go:embed *.js
var parts embed.FS

//go:embed storage/*.js
var storageParts embed.FS

//go:embed person/*.js
var personParts embed.FS

//go:embed standalone/demonstration.js
var demonstration string

//go:embed standalone/seed.js
var seed string

var (
	// Early notes the input that reaches a document, and stops links to other programs. The page script needs it in
	// its world.
	//
	//go:embed standalone/early.js
	Early string

	// NoSubmit keeps submit events from a page's handlers.
	//
	//go:embed standalone/nosubmit.js
	NoSubmit string

	// Presence reports each key and press that reaches a document.
	//
	//go:embed standalone/presence.js
	Presence string

	// Evaluated declares a function that turns its receiver into bounded text.
	//
	//go:embed standalone/evaluated.js
	Evaluated string

	// Hints is an expression for the browser's client hints.
	//
	//go:embed standalone/hints.js
	Hints string
)

// Page is an expression for an isolated world, whose value is the page script's entry object.
var Page = sync.OnceValue(func() string { return shrink(Early) + bundle() + "()" })

// Preload keeps the page script in an isolated world of each new document, without running it. Unlike an
// evaluated script, it is compiled only once for each process.
var Preload = sync.OnceValue(func() string {
	// A child frame's page script has a world of its own, and brings Early along.
	return "if (self === top) {" + shrink(Early) + "} var preloaded = " + bundle()
})

// Preloaded is Page for a world that Preload has run in, and undefined in any other.
const Preloaded = "globalThis.preloaded?.()"

// Storage declares a function of a name and a JSON argument, which reads or writes a site's storage. Few runs need it,
// so it is no part of the page script.
var Storage = sync.OnceValue(func() string {
	return "function (name, argument) {'use strict';\n" + joined(storageParts, "storage") +
		"return runStorage(name, argument);}"
})

// Recorder reports a person's input as steps. It runs in a world of its own, and shares the page script's functions so
// that both name a control alike.
var Recorder = sync.OnceValue(func() string {
	return demonstration + "listenToPerson(() => {'use strict';\n" + joined(parts, ".") +
		joined(personParts, "person") + "return personRecorder();})"
})

// Seed is a script that fills a tab's sessionStorage. Its arguments are a JSON list of an origin and the items.
func Seed(arguments []byte) string {
	return seed + "seedSession(..." + string(arguments) + ");"
}

// hotGlobals are used for each element of a walk, and a local is much quicker to look up than a property of the window.
const hotGlobals = "Comment, Element, HTMLAnchorElement, HTMLAreaElement, HTMLDetailsElement, HTMLElement, " +
	"HTMLFormElement, HTMLInputElement, HTMLLabelElement, HTMLSelectElement, HTMLSlotElement, SVGElement, " +
	"ShadowRoot, Text, Map, Math, Object, Set, document, getComputedStyle"

// bundle returns the page script as a function. V8 compiles a function in parentheses at once, and so parses it once
// and not twice.
func bundle() string {
	return "(function () {'use strict'; const {" + hotGlobals + "} = globalThis;\n" + shrink(joined(parts, ".")) +
		"return pageScript();})"
}

// joined returns the scripts of a folder as one.
func joined(scripts embed.FS, dir string) string {
	var script strings.Builder
	files, _ := scripts.ReadDir(dir)
	for _, file := range files {
		source, _ := scripts.ReadFile(path.Join(dir, file.Name()))
		script.Write(source)
	}
	return script.String()
}
