package browser

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

const (
	maxKeptDownloads   = 500
	maxActionDownloads = 20
)

// The states of a download.
const (
	inProgress         = "in_progress"
	downloadCompleted  = "completed"
	downloadTooLarge   = "too_large"
	downloadFailed     = "failed"
	downloadHandedOver = "handed_over"
)

// Download is a file that was saved, or is being saved.
type Download struct {
	Name string `json:"name"`
	// Path is set once the file is whole.
	Path  string `json:"path,omitempty"`
	Bytes int64  `json:"bytes"`
	// State is in_progress, completed, too_large or failed, or handed_over if an attached browser tells no more.
	State string `json:"state"`
	// Note says why a whole file has no Path.
	Note string `json:"note,omitempty"`

	// guid is the browser's name for the file.
	guid string
	// pageID is the browser's name for the page that began the download, if that is known.
	pageID string
	// written is the path that the browser writes to, or empty if it chooses that itself.
	written string
	// ending is the state that the download is to take once its files have been dealt with, off the mutex.
	ending string
}

// Downloads lists the files saved so far, oldest first.
func (b *Browser) Downloads() []Download {
	return locked(b, func() []Download { return copyDownloads(b.downloads) })
}

func copyDownloads(downloads []*Download) []Download {
	list := make([]Download, len(downloads))
	for i, d := range downloads {
		list[i] = *d
	}
	return list
}

// downloadBehavior has the browser write under a name of its own, so that no page chooses a path.
func (in *instance) downloadBehavior() proto.Request {
	if in.config.OutputDir == "" {
		return proto.BrowserSetDownloadBehavior{Behavior: proto.BrowserSetDownloadBehaviorBehaviorDeny}
	}
	return proto.BrowserSetDownloadBehavior{
		Behavior:      proto.BrowserSetDownloadBehaviorBehaviorAllowAndName,
		DownloadPath:  in.downloadDir(),
		EventsEnabled: true,
	}
}

// downloadDir is where the browser writes downloads.
func (in *instance) downloadDir() string {
	return cmp.Or(in.connection.DownloadDir, in.config.OutputDir)
}

// addDownloadLocked lists a download, also with the action that caused it. p may be nil.
func (b *Browser) addDownloadLocked(p *Page, d *Download) {
	b.downloads = bounded(b.downloads, maxKeptDownloads, d)
	if p == nil {
		return
	}
	d.pageID = p.main.cdpID
	if p.abandoned {
		p.abandonLocked()
	}
	if a := cmp.Or(p.action, p.openerActionLocked()); a != nil {
		a.downloads = bounded(a.downloads, maxActionDownloads, d)
	}
}

// abandonLocked cancels the page's unfinished downloads, which would outlive it, and any that it has yet to begin.
func (p *Page) abandonLocked() {
	p.abandoned = true
	for _, d := range p.b.downloads {
		if d.pageID == p.main.cdpID && d.State == inProgress && d.ending == "" {
			p.in.root.Post(proto.BrowserCancelDownload{GUID: d.guid})
			p.b.abandonDownloadLocked(d, downloadFailed)
		}
	}
}

// abandonDownloadLocked has an unfinished download's files removed, and then gives it its last state.
func (b *Browser) abandonDownloadLocked(d *Download, state string) {
	if d.State != inProgress || d.ending != "" {
		return
	}
	d.ending = state
	setState := func() { d.State = state }
	abandon := func() {
		removePartialDownload(d.written)
		b.update(setState)
	}
	b.spawn(abandon, setState)
}

// removePartialDownload removes what the browser wrote. Either file may be missing.
func removePartialDownload(written string) {
	if written == "" {
		return
	}
	_ = os.Remove(written)
	_ = os.Remove(written + ".crdownload")
}

// save writes a file into the output folder and lists it as a download of p.
func (p *Page) save(name string, content io.Reader) (*Download, error) {
	c := p.in.config
	if c.OutputDir == "" {
		return nil, fault.Invalidf("there is no output folder. Start the server with --output-dir")
	}
	file, err := guard.UniqueFile(c.OutputDir, name)
	if err != nil {
		return nil, err
	}
	size, copyErr := io.Copy(file, io.LimitReader(content, c.MaxDownload+1))
	closeErr := file.Close()
	err = errors.Join(copyErr, closeErr)
	d := &Download{Name: filepath.Base(file.Name()), Bytes: size}
	switch {
	case err != nil:
		d.State = downloadFailed
	case size > c.MaxDownload:
		d.State = downloadTooLarge
		err = fault.Errorf(fault.Limit,
			"the file is over the limit of %d bytes. Raise --max-download-mb", c.MaxDownload)
	default:
		d.State = downloadCompleted
		d.Path = file.Name()
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	p.b.update(func() { p.b.addDownloadLocked(p, d) })
	return d, err
}

// fileName picks a name from a Content-Disposition header or a URL, and adds the type's extension if it has none.
func fileName(disposition, address, contentType string) string {
	var inAddress string
	if strings.HasPrefix(address, "http") {
		inAddress, _ = url.PathUnescape(path.Base(withoutQuery(address)))
	}
	_, params, _ := mime.ParseMediaType(disposition)
	name := cmp.Or(params["filename"], inAddress, "file")

	mediaType, _, _ := mime.ParseMediaType(contentType)
	extensions, _ := mime.ExtensionsByType(mediaType)
	extension := strings.ToLower(path.Ext(name))
	misnamedPDF := mediaType == "application/pdf" && extension != ".pdf"
	if len(extensions) > 0 && (extension == "" || misnamedPDF) {
		return name + extensions[len(extensions)-1]
	}
	return name
}
