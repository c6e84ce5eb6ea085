// Package js embeds the scripts that run in each frame's isolated world.
package js

import _ "embed" // for the scripts

var (
	//go:embed dom.js
	dom string
	//go:embed aria.js
	aria string
	//go:embed nodes.js
	nodes string
	//go:embed query.js
	query string
	//go:embed controls.js
	controls string
	//go:embed pointer.js
	pointer string
	//go:embed fields.js
	fields string
	//go:embed settle.js
	settle string
	//go:embed changes.js
	changes string
	//go:embed content.js
	content string
	//go:embed outline.js
	outline string
	//go:embed entry.js
	entry string

	// NoSubmit keeps submit events from a page's handlers.
	//
	//go:embed nosubmit.js
	NoSubmit string

	// Evaluated declares a function that turns its receiver into bounded text.
	//
	//go:embed evaluated.js
	Evaluated string

	// Hints is an expression for the browser's client hints.
	//
	//go:embed hints.js
	Hints string
)

// Page is an expression whose value is the page script's entry object. It defines no global.
var Page = "(() => {'use strict';\n" + dom + aria + nodes + query + controls + pointer + fields + settle + changes +
	content + outline + entry + "return pageScript;})()"
