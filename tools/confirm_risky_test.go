package tools_test

import (
	"context"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// riskJudge answers each question with the next function that the test has queued, and declines if there is none.
type riskJudge struct {
	asked   chan string
	answers chan func()
}

func (a riskJudge) Elicit(_ context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	a.asked <- request.Params.Message
	result := &mcp.ElicitationResult{}
	result.Action = mcp.ElicitationResponseActionDecline
	select {
	case meanwhile := <-a.answers:
		meanwhile()
		result.Action = mcp.ElicitationResponseActionAccept
	default:
	}
	return result, nil
}

const riskyShop = `<style>iframe, #pay { position: fixed; top: 0; width: 100px; height: 40px; border: 0 }
#pay { left: 0 } iframe { left: 200px } body { margin-top: 60px }</style>
<div><button id=pay onclick="log('pay')"><b>Pay $5</b></button></div>
<iframe srcdoc="<button style='position:fixed;inset:0' onclick='parent.log(1)'>Publish</button>"></iframe>
<p><button id=bin aria-label="Löschen" onclick="log('bin')">x</button>
<p><button id=cart onclick="log('cart')">Add to cart</button>
<p><button id=raise onclick="pay.textContent = 'Pay $500'">More</button>
<p><button id=tidy onclick="confirm('Delete this?') && log('tidy')">Tidy</button>
<form onsubmit="log('sent'); return false"><input id=to><button type=button>Help</button><button>Send</button></form>
<form onsubmit="log('found'); return false"><input id=q><button>Search</button></form>
<p id=done>done:</p><script>function log(what) { done.append(' ' + what) }</script>`

func TestConfirmRiskyAsksAboutTheRealElement(t *testing.T) {
	t.Parallel()
	config := toolstest.Config(t)
	config.Caps = []string{"automation"}
	config.Confirm = []string{"risky", "hover"}
	address := toolstest.Listen(t, config, tools.Token{Value: serverToken})
	shop := browsertest.NewSite(t).Page("/", riskyShop)
	unasked := toolstest.Dial(t, address, serverToken)
	for era, options := range map[string][]client.ClientOption{
		"newest": nil,
		"older":  {client.WithLegacyProtocolOnly()}, //nolint:staticcheck // older clients are still in use
	} {
		t.Run(era, func(t *testing.T) {
			a := riskJudge{make(chan string, 9), make(chan func(), 9)}
			c := toolstest.Dial(t, address, serverToken, append(options, client.WithElicitationHandler(a))...)
			declined := func(tool string, arguments args, about string) {
				t.Helper()
				c.Fails(tool, arguments, "declined", "not_started")
				expect.Contains(t, <-a.asked, about)
			}
			c.Go(shop)
			unasked.Fails("click", args{"target": "#pay"}, "confirmation_unavailable", "not_started")
			declined("click", args{"target": "#pay b"}, `button "Pay $5"`)
			declined("click", args{"target": "#bin"}, "Löschen")
			declined("click_at", args{"x": 220, "y": 20}, "Publish")
			declined("type_text", args{"target": "#to", "text": "Ada", "submit": true}, `button "Send"`)
			c.OK("type_text", args{"target": "#to", "text": "Bo", "clear": false}).Is("value", "Bo")
			declined("press_key", args{"key": "Enter"}, `button "Send"`)
			c.OK("press_key", args{"key": "Tab"})
			c.OK("press_key", args{"key": "Tab"})
			declined("press_key", args{"key": "Space"}, `button "Send"`)
			c.Click("#tidy")
			declined("handle_dialog", args{"accept": true}, "Delete this?")
			c.OK("handle_dialog", args{"accept": false})
			c.OK("type_text", args{"target": "#q", "text": "tea", "submit": true})

			a.answers <- func() { unasked.Call("click", args{"target": "#raise"}) }
			c.Fails("click", args{"target": "#pay"}, "stale_ref", "not_started")
			<-a.asked

			// The named tool and two risky steps are approved, the third is not, and no step runs twice.
			for range 3 {
				a.answers <- func() {}
			}
			step := func(tool string, arguments args) args { return args{"tool": tool, "arguments": arguments} }
			c.Fails("batch", args{"steps": []args{
				step("hover", args{"target": "#cart"}),
				step("click", args{"target": "#cart"}),
				step("click", args{"target": "#pay"}),
				step("type_text", args{"target": "#to", "text": "Ada", "submit": true}),
				step("click", args{"target": "#bin"}),
			}}, "batch_stopped", "partial").Is("steps.1.result.ok", true).Is("steps.4.result.code", "declined")
			same(t, len(a.asked), 4)
			same(t, strings.TrimSpace(c.OK("get_text", args{"selector": "#done"}).Text), "done: found cart pay sent")
		})
	}
}
