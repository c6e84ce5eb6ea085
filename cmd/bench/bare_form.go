package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// The least that a server could ask of the page for its focus, its snapshot, its read-back and its report.
const (
	focusField = `document.forms[0][%d].focus()`
	lookAtForm = `[...document.forms[0]].map((el) => el.getBoundingClientRect().toJSON())`
	// The page's observers answer only with a frame.
	readBack = `new Promise((done) => requestAnimationFrame(() => setTimeout(done)))` +
		`.then(() => [...document.forms[0]].map((el) => el.value))`
	lookAtPage = `document.body.innerText`
)

// openPage opens the page that commands go to. With reportsRequests, the browser tells of each request, as a server
// needs for a page's status and for knowing when it has settled.
func (p *pipedBrowser) openPage(reportsRequests bool) error {
	target, err := p.call("Target.createTarget", object{"url": "about:blank"})
	if err != nil {
		return err
	}
	attached, err := p.call("Target.attachToTarget", object{"targetId": target.Result.TargetID, "flatten": true})
	if err != nil {
		return err
	}
	p.session = attached.Result.SessionID
	p.frame = target.Result.TargetID
	if reportsRequests {
		p.post("Network.enable", object{})
	}
	_, err = p.call("Page.enable", object{})
	return err
}

// form times a floor for the form job, on the browser's one page.
func (p *pipedBrowser) form(ctx context.Context, run siteRun, isChecked bool) (sample, error) {
	if p.session == "" {
		if err := p.openPage(isChecked); err != nil {
			return sample{}, err
		}
	}
	steps := p.blindSteps
	if isChecked {
		steps = p.checkedSteps
	}
	start := time.Now()
	p.post("Page.navigate", object{"url": run.url("/form")})
	if err := steps(); err != nil {
		return sample{}, err
	}
	took := sample{value: millisecondsSince(start)}
	return took, run.checkSubmission(ctx)
}

// blindSteps are the job's loads and its input, with no snapshot, no check and no report.
func (p *pipedBrowser) blindSteps() error {
	if err := p.awaitDocument(); err != nil {
		return err
	}
	for i, field := range formFields {
		_, focusErr := p.call("Runtime.evaluate", object{"expression": fmt.Sprintf(focusField, i)})
		_, textErr := p.call("Input.insertText", object{"text": field.value})
		if err := errors.Join(focusErr, textErr); err != nil {
			return err
		}
	}
	p.post("Input.dispatchKeyEvent", object{"type": "keyDown", "key": "Enter", "text": "\r"})
	p.post("Input.dispatchKeyEvent", object{"type": "keyUp", "key": "Enter"})
	return p.awaitDocument()
}

// checkedSteps ask of the browser what our server can't do without, with scripts of one line. They look at each page
// from an isolated world, read the fields back after a frame, and click the button.
func (p *pipedBrowser) checkedSteps() error {
	var boxes []struct{ X, Y, Width, Height float64 }
	if err := p.lookAtNextDocument(lookAtForm, &boxes); err != nil {
		return err
	}
	for i, field := range formFields {
		if err := p.typeInto(i, field.value); err != nil {
			return err
		}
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
	return p.lookAtNextDocument(lookAtPage, new(string))
}

func (p *pipedBrowser) typeInto(field int, text string) error {
	if err := p.evaluate(fmt.Sprintf(focusField+", true", field), new(bool)); err != nil {
		return err
	}
	_, err := p.call("Input.insertText", object{"text": text})
	return err
}

func (p *pipedBrowser) awaitDocument() error {
	_, err := p.await("Page.domContentEventFired")
	return err
}

func (p *pipedBrowser) lookAtNextDocument(expression string, out any) error {
	if err := p.awaitDocument(); err != nil {
		return err
	}
	// Worlds with no name would pile up, and slow each later load.
	created, err := p.call("Page.createIsolatedWorld", object{"frameId": p.frame, "worldName": "floor"})
	if err != nil {
		return err
	}
	p.world = created.Result.ExecutionContextID
	return p.evaluate(expression, out)
}

func (p *pipedBrowser) evaluate(expression string, out any) error {
	params := object{"expression": expression, "contextId": p.world, "awaitPromise": true, "returnByValue": true}
	reply, err := p.call("Runtime.evaluate", params)
	if err != nil {
		return err
	}
	return json.Unmarshal(reply.Result.Result.Value, out)
}
