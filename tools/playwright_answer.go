package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// outlineUse says whether an action's answer ends with the outline. One that navigated always does.
type outlineUse bool

const (
	withOutline outlineUse = true
	noOutline   outlineUse = false
)

const (
	resultHeading = "### Result\n"
	cutResult     = "[truncated: over --max-text-chars]"
	cutOutline    = "[truncated. Search with browser_find, or give browser_snapshot a target, depth or filename]"
)

// within masks a text and fits it into room. It ends with the footer if it is cut, or was already.
func (c *call) within(text string, room int, wasCut bool, footer string) string {
	if text = c.server.mask.text(text); !wasCut && browser.Length(text) <= room {
		return text
	}
	kept := browser.Clip(text, max(0, room-len(footer)-1))
	// Half a line could end in half a ref; only a long text is cut inside.
	if end := strings.LastIndexByte(kept, '\n'); kept != text && end >= 0 && len(kept)-end < 2000 {
		kept = kept[:end]
	}
	return kept + "\n" + footer
}

// pageState answers an action with its outcome and changes, and then the page as it now is.
func (c *call) pageState(r reply, outline outlineUse) (any, error) {
	if r.failure != nil {
		return nil, r.failure
	}
	result := cmp.Or(r.result, &browser.Result{})
	fields := map[string]json.RawMessage{}
	if err := json.Unmarshal(r.value(), &fields); err != nil {
		return nil, err
	}
	for _, told := range []string{"ok", "outcome", "url", "title", "target", "pageId", "current"} {
		delete(fields, told)
	}
	if result.Note != "" {
		fields["note"] = encode(renamed(result.Note))
	}
	limit := c.server.config.MaxTextChars
	summary := merge(object{"ok": true, "outcome": cmp.Or(result.Outcome, browser.Completed)}, fields)
	text := c.within(resultHeading+string(c.server.mask.json(summary)), limit/2, false, cutResult)
	page, err := c.server.browser.Find("")
	if err != nil {
		return text, nil
	}
	text += "\n" + c.pageSections(page)
	_, dialog := page.DialogPage()
	if (outline == noOutline && !result.Navigated) || result.NavigationPending || dialog != "" {
		return text, nil
	}
	room := min(limit-browser.Length(text)-1, defaultChars)
	section, err := c.outlineInTurn(page, room)
	if err != nil {
		section = c.within("(The action is done, but no snapshot could be taken: "+renamed(err.Error())+")", room, false, cutResult)
	}
	return text + "\n" + section, nil
}

// pageSections describes the tabs, the page and its dialog, in at most a quarter of --max-text-chars.
func (c *call) pageSections(page *browser.Page) string {
	info := page.Info(c.ctx)
	text := fmt.Sprintf("### Page\n- Page URL: %s\n- Page Title: %s", info.URL, info.Title)
	if failures, warnings := countLevels(sinceNavigation(page.Console())); failures+warnings > 0 {
		text += fmt.Sprintf("\n- Console: %d errors, %d warnings", failures, warnings)
	}
	if _, kind := page.DialogPage(); kind != "" {
		text += fmt.Sprintf("\n### Modal state\n- [%q dialog]: answer it with browser_handle_dialog", kind)
	}
	if len(c.server.browser.OpenPages()) > 1 {
		text += "\n### Open tabs\n" + c.tabList()
	}
	return c.within(text, c.server.config.MaxTextChars/4, false, cutResult)
}

func (c *call) outlineInTurn(page *browser.Page, room int) (string, error) {
	if c.page != page {
		unlock, err := page.Lock(c.ctx)
		if err != nil {
			return "", err
		}
		defer unlock()
	}
	return c.outlineSection(page, browser.OutlineOptions{Room: room})
}

// outlineSection writes the outline under its heading, in at most o.Room characters.
func (c *call) outlineSection(page *browser.Page, o browser.OutlineOptions) (string, error) {
	const before, after = "### Snapshot\n```yaml\n", "\n```"
	text, cut, err := page.Outline(c.ctx, o)
	return before + c.within(text, o.Room-len(before+after), cut, cutOutline) + after, err
}

// deliver answers with the text that produce gives, or saves it whole. A bad name is refused before produce runs.
func (c *call) deliver(to toFile, produce func() (string, error)) (_ any, err error) {
	var path string
	if to.Filename != "" {
		if path, err = c.outputPath(to.Filename); err != nil {
			return nil, err
		}
	}
	text, err := produce()
	switch {
	case err != nil:
		return nil, err
	case path == "":
		return resultHeading + c.within(text, c.server.config.MaxTextChars-len(resultHeading), false, cutResult), nil
	}
	link, err := saveResult(path, []byte(c.server.mask.text(text)))
	return resultHeading + link, err
}

// saveResult writes a new file, and returns the line that tells of it.
func saveResult(path string, content []byte) (string, error) {
	path, err := saveNew(path, func(file io.Writer) error {
		_, err := file.Write(content)
		return err
	})
	if err != nil {
		return "", browser.AsError(fmt.Errorf("the result could not be saved: %w. Give another filename", err), browser.Partial)
	}
	return fmt.Sprintf("- [Saved, %d bytes](%s)", len(content), path), nil
}
