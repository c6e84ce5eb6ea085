package browser

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// noInput is about showOpenFilePicker, which CDP can stop but not answer.
const noInput = "The page asked for files with a picker that has no file input, which can't be answered. " +
	"Look for an input or a drop zone."

// Upload attaches files to a file input, or to the chooser that a click on the target opens. With no target it
// answers the chooser that the last click opened.
func (p *Page) Upload(ctx context.Context, t Target, files []guard.File, mayClick bool) (Result, error) {
	paths := pathsOf(files)
	if err := p.in.checkReadable(paths); err != nil {
		return Result{}, err
	}
	return p.act(ctx, func(a *action) error {
		if t.Selector != "" {
			return a.uploadTo(ctx, t, paths, mayClick)
		}
		if err := a.watch(ctx, p.mainDocument()); err != nil {
			return err
		}
		return a.answerChooser(ctx, paths)
	})
}

// checkReadable refuses files that a confined browser would attach by name, but could not read.
func (in *instance) checkReadable(paths []string) error {
	for _, path := range paths {
		if err := in.connection.Snap.CheckVisible(path); err != nil {
			return fault.Errorf(fault.UploadRefused, "%w. Put the file and --upload-dir there", err)
		}
	}
	return nil
}

// pathsOf never returns nil, which CDP would not take for a list.
func pathsOf(files []guard.File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return paths
}

func (a *action) uploadTo(ctx context.Context, t Target, paths []string, mayClick bool) error {
	e, err := a.target(ctx, t)
	if err != nil {
		return err
	}
	f, err := e.inspect(ctx)
	if err != nil {
		return err
	}
	switch {
	case f.Kind == "file" && f.Disabled:
		return fault.Errorf(fault.Disabled, "%s is disabled. Complete what the page asks for first", f.Mention)
	case f.Kind == "file":
		return f.withHandle(ctx, func(id proto.RuntimeRemoteObjectID) error {
			return a.attachFiles(ctx, f.doc, f.Multiple, proto.DOMSetFileInputFiles{Files: paths, ObjectID: id})
		})
	case f.Kind != "":
		return wrongTool(f, "takes no files")
	case !mayClick:
		return fault.Errorf(fault.ModeRefused,
			"%s would have to be clicked, which --mode or --confirm does not allow here. Give the file input itself",
			f.Mention)
	}
	if err := a.openChooser(ctx, e); err != nil {
		return err
	}
	return a.answerChooser(ctx, paths)
}

func (a *action) openChooser(ctx context.Context, button element) error {
	p := a.page
	if err := a.click(ctx, button, buttonPress{}, moreInput); err != nil {
		return err
	}
	_, err := p.b.await(ctx, readyWait, func() bool { return p.chooser != nil })
	return err
}

// answerChooser gives the files to the open file chooser, which is then used up.
func (a *action) answerChooser(ctx context.Context, paths []string) error {
	p := a.page
	var open *chooser
	p.b.update(func() {
		open = p.chooser
		p.chooser = nil
		a.chooserOpened = false
	})
	if open == nil {
		return fault.Errorf(fault.NoChooser,
			"no file chooser has opened. Give the file input, or the button that opens a chooser")
	}
	if open.backendNodeID == 0 {
		return fault.Errorf(fault.NoChooser, noInput)
	}
	command := proto.DOMSetFileInputFiles{Files: paths, BackendNodeID: proto.DOMBackendNodeID(open.backendNodeID)}
	return a.attachFiles(ctx, open.doc, open.multiple, command)
}

func (a *action) attachFiles(
	ctx context.Context, d *document, multiple bool, command proto.DOMSetFileInputFiles,
) error {
	if len(command.Files) > 1 && !multiple {
		return fault.Invalidf("the input takes one file, not %d. Send one path", len(command.Files))
	}
	a.sending(lastInput)
	return d.call(ctx, command, nil)
}
