package tools

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/userfile"
)

// maxSavedSide is the most pixels that a saved image has a side. WebP and graphics cards allow little more.
const maxSavedSide = 16_000

var imageFormats = map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}

type screenshotArguments struct {
	FullPage bool   `json:"fullPage,omitempty"`
	Target   string `json:"target,omitempty" about:"Ref or selector: capture only this element"`
	Annotate bool   `json:"annotate,omitempty" about:"Draw the controls' refs on the image"`
	Format   string `json:"format,omitempty" enum:"png,jpeg,webp"`
	SaveAs   string `json:"saveAs,omitempty" about:"A file in the output folder, in place of the image"`
	inFrame
	onPage
}

func (in screenshotArguments) options() browser.ShotOptions {
	options := browser.ShotOptions{
		FullPage: in.FullPage,
		Annotate: in.Annotate,
		Format:   in.Format,
		Target:   in.find(in.Target),
	}
	if in.Annotate {
		options.Format = "png"
	}
	return options
}

func takeScreenshot(c *toolkit.Call, in screenshotArguments) (any, error) {
	if in.SaveAs != "" {
		return saveScreenshot(c, in)
	}
	shot, err := c.Page.Screenshot(c.Ctx, in.options())
	if err != nil {
		return nil, err
	}
	reply := toolkit.Reply{Images: shot.Images}
	if text := describeShot(c, shot); text != "" {
		reply.Text = &text
	}
	return reply, nil
}

func describeShot(c *toolkit.Call, shot browser.Shot) string {
	var notes []string
	if shot.Scale != 1 {
		notes = append(notes, fmt.Sprintf(
			"Scale %g: divide image coordinates by that for the CSS pixels that click_at takes.", shot.Scale))
	}
	if len(shot.Images) > 1 {
		notes = append(notes, fmt.Sprintf(
			"%d tiles from top to bottom, at scale %g. click_at takes viewport coordinates, so scroll first.",
			len(shot.Images), shot.Scale))
	}
	notes = append(notes, shot.Notes...)
	if shot.Legend != "" {
		notes = append(notes, shot.Legend)
	}
	return browser.Clip(strings.Join(notes, "\n"), c.TextLimit(toolkit.DefaultChars))
}

type savedScreenshot struct {
	Path  string `json:"path"`
	Bytes int    `json:"bytes"`
	// Paths lists all the files of an image that is too tall for one.
	Paths []string `json:"paths,omitempty"`
	Note  string   `json:"note,omitempty"`
}

func saveScreenshot(c *toolkit.Call, in screenshotArguments) (any, error) {
	options := in.options()
	name, format, err := imageFile(in.SaveAs, options.Format)
	if err != nil {
		return nil, err
	}
	path, err := c.OutputPath(name)
	if err != nil {
		return nil, browser.Errorf(browser.CodeInvalidArgument, "saveAs: %w", err)
	}
	options.Format = format
	options.MaxSide = maxSavedSide
	shot, err := c.Page.Screenshot(c.Ctx, options)
	if err != nil {
		return nil, err
	}
	saved := savedScreenshot{Note: describeShot(c, shot)}
	var paths []string
	for _, image := range shot.Images {
		written, err := userfile.SaveNewBytes(path, image)
		if err != nil {
			return nil, browser.Errorf(browser.CodeFailed, "the image could not be saved: %w. Give another saveAs", err)
		}
		paths = append(paths, written)
		saved.Bytes += len(image)
	}
	saved.Path = paths[0]
	if len(paths) > 1 {
		saved.Paths = paths
	}
	return toolkit.Reply{Fields: []any{object{"ok": true}, saved}}, nil
}

// imageFile makes a file's name and an image's format agree. Either may leave the format to the other.
func imageFile(name, wanted string) (_, format string, err error) {
	extension := strings.ToLower(filepath.Ext(name))
	format = imageFormats[extension]
	switch {
	case strings.TrimSpace(name) == "" || os.IsPathSeparator(name[len(name)-1]):
		return "", "", browser.Errorf(browser.CodeInvalidArgument,
			"saveAs: %q is not a file name. Give one such as page.png", name)
	case extension == "":
		format = cmp.Or(wanted, "png")
		return name + "." + format, format, nil
	case format == "":
		return "", "", browser.Errorf(browser.CodeInvalidArgument,
			"saveAs: %q is not an image's name. End it in .png, .jpg or .webp", name)
	case wanted != "" && wanted != format:
		return "", "", browser.Errorf(browser.CodeInvalidArgument,
			"saveAs: the image is a %s, which %q does not say. End the name in .%s", wanted, name, wanted)
	}
	return name, format, nil
}
