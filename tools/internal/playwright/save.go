package playwright

import (
	"fmt"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/userfile"
)

// answerOrSave answers with the text that produce gives or, with a filename, saves it whole. A bad name is refused
// before produce runs.
func answerOrSave(c *toolkit.Call, to toFile, produce func() (string, error)) (any, error) {
	if to.Filename == "" {
		text, err := produce()
		if err != nil {
			return nil, err
		}
		return answerText(c, text), nil
	}
	path, err := c.OutputPath(to.Filename)
	if err != nil {
		return nil, err
	}
	text, err := produce()
	if err != nil {
		return nil, err
	}
	link, err := save(path, []byte(c.Session.Mask.Text(text)))
	if err != nil {
		return nil, err
	}
	return resultHeading + link, nil
}

// save writes a new file, and returns a line with a link to it.
func save(path string, content []byte) (string, error) {
	saved, err := userfile.SaveNewBytes(path, content)
	if err != nil {
		failure := browser.Errorf(browser.CodeFailed, "the result could not be saved: %w. Give another filename", err)
		return "", failure.WithOutcome(browser.Partial)
	}
	return fmt.Sprintf("- [Saved, %d bytes](%s)", len(content), saved), nil
}
