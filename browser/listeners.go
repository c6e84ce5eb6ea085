package browser

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

// maxNewListeners bounds the elements with listeners that one snapshot learns of.
const maxNewListeners = 1000

// listenerKinds names the kind of input that each event belongs to, for js/gestures.js.
var listenerKinds = map[string]string{
	"click":       "click",
	"mousedown":   "press",
	"pointerdown": "press",
	"dblclick":    "dblclick",
	"contextmenu": "contextmenu",
	"dragover":    "dragover",
	"keydown":     "key",
	"mousemove":   "move",
	"pointermove": "move",
	"wheel":       "move",
}

// typingEvents are the events by which a page can tell keys from text that comes in one piece.
var typingEvents = []string{
	"keydown", "keypress", "keyup", "beforeinput", "textInput", "input", "selectionchange",
}

// delegationSign is an event that hardly any element listens for on its own behalf. The root of a React tree listens
// for every event, this one too, and the elements in it that take clicks have listeners of their own.
const delegationSign = "animationiteration"

type eventListener struct {
	Type          string
	BackendNodeID int
}

func (l eventListener) isForTyping() bool { return slices.Contains(typingEvents, l.Type) }

// nodeListeners returns the listeners of all the document's nodes.
func (d *document) nodeListeners(ctx context.Context) ([]eventListener, error) {
	// Asked for listeners through an isolated world's handle, Chromium corrupts the nodes that have them.
	root, err := d.pageGlobal(ctx, "document")
	if err != nil {
		return nil, err
	}
	return d.eventListeners(ctx, wire.Params{"objectId": root, "depth": -1, "pierce": true})
}

// windowListeners works only for the main frame.
func (d *document) windowListeners(ctx context.Context) ([]eventListener, error) {
	window, err := d.pageGlobal(ctx, "window")
	if err != nil {
		return nil, err
	}
	return d.eventListeners(ctx, wire.Params{"objectId": window})
}

func (d *document) eventListeners(ctx context.Context, of wire.Params) ([]eventListener, error) {
	var found struct{ Listeners []eventListener }
	err := d.call(ctx, wire.Command{Method: "DOMDebugger.getEventListeners", Params: of}, &found)
	return found.Listeners, err
}

// shareListeners tells the page script what input each element listens for, which no script can ask.
func (d *document) shareListeners(ctx context.Context) error {
	listeners, err := d.nodeListeners(ctx)
	if err != nil {
		return err
	}
	kinds := kindsByNode(listeners)
	var news map[string][]int
	d.page.b.update(func() {
		news = d.noteListenersLocked(kinds)
		// This spares the first typed text a look of its own.
		d.hearsTyping = d.hearsTyping || slices.ContainsFunc(listeners, eventListener.isForTyping)
	})
	for list, nodes := range news {
		err := d.adopt(ctx, nil, "noteListeners", nodes, strings.Fields(list))
		if err != nil && !errors.Is(err, errStaleNode) {
			return err
		}
	}
	return nil
}

// listeningNode is a node's backend id with the kinds of input that it listens for, sorted and joined by spaces.
type listeningNode struct {
	id    int
	kinds string
}

// kindsByNode keeps the nodes in the order of the page.
func kindsByNode(listeners []eventListener) []listeningNode {
	var nodes []listeningNode
	kinds := map[int][]string{}
	mayDelegate := map[int]bool{}
	for _, listener := range listeners {
		id := listener.BackendNodeID
		if listener.Type == delegationSign {
			mayDelegate[id] = true
		}
		kind := listenerKinds[listener.Type]
		if kind == "" || slices.Contains(kinds[id], kind) {
			continue
		}
		if kinds[id] == nil {
			nodes = append(nodes, listeningNode{id: id})
		}
		kinds[id] = append(kinds[id], kind)
	}
	nodes = slices.DeleteFunc(nodes, func(node listeningNode) bool {
		return mayDelegate[node.id] && slices.Contains(kinds[node.id], "dragover")
	})
	for i, node := range nodes {
		slices.Sort(kinds[node.id])
		nodes[i].kinds = strings.Join(kinds[node.id], " ")
	}
	return nodes
}

// noteListenersLocked remembers what the nodes listen for. It returns the nodes that the page script is yet to hear
// of, by their kinds. Those that have stopped listening are under "".
func (d *document) noteListenersLocked(nodes []listeningNode) map[string][]int {
	known := d.listeners
	d.listeners = map[int]string{}
	news := map[string][]int{}
	room := maxNewListeners
	for _, node := range nodes {
		told := known[node.id]
		delete(known, node.id)
		if told != node.kinds && room > 0 {
			room--
			told = node.kinds
			news[told] = append(news[told], node.id)
		}
		d.listeners[node.id] = told
	}
	if len(known) > 0 {
		news[""] = firstFew(slices.Collect(maps.Keys(known)), maxNewListeners)
	}
	return news
}
