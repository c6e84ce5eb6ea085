package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// The least that a server could ask of the page for its snapshot, its read-back and its report.
const (
	lookAtForm = `[...document.forms[0]].map((el) => el.getBoundingClientRect().toJSON())`
	// After input, a timer fires only once a frame is drawn, and the page's observers have answered.
	readBack   = `new Promise((done) => setTimeout(() => done([...document.forms[0]].map((el) => el.value))))`
	lookAtPage = `document.body.innerText`
)

func (p *pipedBrowser) openPage() error {
	target, err := p.call("Target.createTarget", object{"url": "about:blank"})
	if err != nil {
		return err
	}
	attached, err := p.call("Target.attachToTarget", object{"targetId": target.Result.TargetID, "flatten": true})
	if err != nil {
		return err
	}
	p.session = attached.Result.SessionID
	_, err = p.call("Page.enable", object{})
	return err
}

// form is a floor for the form job, which steps does on the browser's one page.
func (p *pipedBrowser) form(ctx context.Context, run siteRun, steps func(address string) error) (sample, error) {
	if p.session == "" {
		if err := p.openPage(); err != nil {
			return sample{}, err
		}
	}
	start := time.Now()
	if err := steps(run.url("/form")); err != nil {
		return sample{}, err
	}
	took := sample{value: millisecondsSince(start)}
	return took, run.checkSubmission(ctx)
}

// blindSteps are the job's loads and its input, with no snapshot, no check and no report.
func (p *pipedBrowser) blindSteps(address string) error {
	p.post("Page.navigate", object{"url": address})
	if err := p.awaitDocument(); err != nil {
		return err
	}
	if err := p.fillFields(); err != nil {
		return err
	}
	p.post("Input.dispatchKeyEvent", object{"type": "keyDown", "key": "Enter", "text": "\r"})
	p.post("Input.dispatchKeyEvent", object{"type": "keyUp", "key": "Enter"})
	return p.awaitDocument()
}

// checkedSteps also look at each page once, read the fields back, and click the button.
func (p *pipedBrowser) checkedSteps(address string) error {
	p.post("Page.navigate", object{"url": address})
	if err := p.awaitDocument(); err != nil {
		return err
	}
	var boxes []struct{ X, Y, Width, Height float64 }
	if err := p.evaluate(lookAtForm, &boxes); err != nil {
		return err
	}
	if err := p.fillFields(); err != nil {
		return err
	}
	if err := p.evaluate(readBack, &[]string{}); err != nil {
		return err
	}
	button := boxes[len(formFields)]
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		p.post("Input.dispatchMouseEvent", object{
			"type": kind, "button": "left", "clickCount": 1,
			"x": button.X + button.Width/2, "y": button.Y + button.Height/2,
		})
	}
	if err := p.awaitDocument(); err != nil {
		return err
	}
	return p.evaluate(lookAtPage, new(string))
}

func (p *pipedBrowser) fillFields() error {
	for i, field := range formFields {
		_, focusErr := p.call("Runtime.evaluate", object{"expression": fmt.Sprintf("document.forms[0][%d].focus()", i)})
		_, textErr := p.call("Input.insertText", object{"text": field.value})
		if err := errors.Join(focusErr, textErr); err != nil {
			return err
		}
	}
	return nil
}

func (p *pipedBrowser) awaitDocument() error {
	_, err := p.await("Page.domContentEventFired")
	return err
}

func (p *pipedBrowser) evaluate(expression string, out any) error {
	params := object{"expression": expression, "awaitPromise": true, "returnByValue": true}
	reply, err := p.call("Runtime.evaluate", params)
	if err != nil {
		return err
	}
	return json.Unmarshal(reply.Result.Result.Value, out)
}
