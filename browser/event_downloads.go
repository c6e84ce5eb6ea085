package browser

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/go-rod/rod/lib/proto"
	"github.com/natefinch/atomic"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

func (in *instance) onDownloadBegin(e struct{ FrameID, GUID, URL, SuggestedFilename string }) {
	var p *Page
	if f := in.frames[e.FrameID]; f != nil {
		p = f.page
	}
	d := &Download{Name: Clip(e.SuggestedFilename, 200), State: inProgress, guid: e.GUID}
	d.written = filepath.Join(in.downloadDir(), e.GUID)
	in.b.addDownloadLocked(p, d)
	if p != nil && p.supervision != nil {
		in.refuseDownloadLocked(p.supervision, d, e.URL)
	}
}

type downloadProgressEvent struct {
	GUID, State               string
	TotalBytes, ReceivedBytes float64
}

func (in *instance) onDownloadProgress(e downloadProgressEvent) {
	b := in.b
	at := slices.IndexFunc(b.downloads, func(d *Download) bool { return d.guid == e.GUID })
	if at < 0 {
		return
	}
	d := b.downloads[at]
	if d.ending != "" {
		if d.ending != downloadCompleted && e.State == "completed" {
			// It finished before the cancellation arrived.
			b.spawn(func() { removePartialDownload(d.written) }, nil)
		}
		return
	}
	d.Bytes = int64(e.ReceivedBytes)
	switch {
	case int64(max(e.TotalBytes, e.ReceivedBytes)) > in.config.MaxDownload:
		in.root.Post(proto.BrowserCancelDownload{GUID: e.GUID})
		b.abandonDownloadLocked(d, downloadTooLarge)
	case e.State == "canceled":
		b.abandonDownloadLocked(d, downloadFailed)
	case e.State == "completed" && in.isAttached():
		d.ending = downloadCompleted
		d.State = downloadCompleted
		d.Note = "The attached browser has saved it in its own download folder, not in the output folder."
	case e.State == "completed":
		b.completeDownloadLocked(d)
	}
}

// completeDownloadLocked has a whole file given its name. The download stays in progress until that is done.
func (b *Browser) completeDownloadLocked(d *Download) {
	d.ending = downloadCompleted
	written, name := d.written, d.Name
	complete := func() {
		path, err := b.nameDownload(written, name)
		if err != nil {
			removePartialDownload(written)
		}
		b.update(func() {
			if err != nil {
				b.notifyLocked("A download could not be saved: " + err.Error())
				d.State = downloadFailed
				return
			}
			d.Name = filepath.Base(path)
			d.Path = path
			d.State = downloadCompleted
		})
	}
	b.spawn(complete, func() { d.State = downloadFailed })
}

// nameDownload moves the file that the browser wrote to a free name, and returns its path.
func (b *Browser) nameDownload(written, name string) (string, error) {
	file, err := guard.UniqueFile(b.config.OutputDir, name)
	if err != nil {
		return "", err
	}
	err = file.Close()
	if err == nil {
		err = os.Chmod(written, 0o600)
	}
	if err == nil {
		err = moveFile(written, file.Name())
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}

// moveFile renames a file, or copies it if the target is on another file system.
func moveFile(from, to string) error {
	err := os.Rename(from, to)
	if !errors.Is(err, syscall.EXDEV) {
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := atomic.WriteFile(to, source); err != nil {
		return err
	}
	return os.Remove(from)
}

// onPageDownloadBegin follows a download in a page of an attached browser, which saves the file where it always does.
func (p *Page) onPageDownloadBegin(_ wire.Session, e struct{ GUID, URL, SuggestedFilename string }) {
	if !p.in.isAttached() || p.isUsersTurnLocked() {
		return
	}
	if withoutFragment(e.URL) == p.takenDownload {
		// The browser takes the request that we have aborted for a download that failed.
		p.takenDownload = ""
		return
	}
	d := &Download{Name: Clip(e.SuggestedFilename, 200), State: inProgress, guid: e.GUID}
	p.b.addDownloadLocked(p, d)
	if p.supervision != nil {
		p.in.refuseDownloadLocked(p.supervision, d, e.URL)
	}
}

func (p *Page) onPageDownloadProgress(_ wire.Session, e downloadProgressEvent) {
	if p.in.isAttached() {
		p.in.onDownloadProgress(e)
	}
}

// loseDownloadsLocked marks the unfinished downloads of a page that is gone. An attached browser goes on with them,
// but has only the page to tell of their end.
func (p *Page) loseDownloadsLocked() {
	if !p.in.isAttached() {
		return
	}
	for _, d := range p.b.downloads {
		if d.pageID == p.main.cdpID && d.State == inProgress && d.ending == "" {
			d.State = downloadHandedOver
			d.Note = "The attached browser saves it in its own download folder. Its tab is gone, so its end is unknown."
		}
	}
}
