package browser

import (
	"cmp"
	"context"
	"encoding/base64"
	"io"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

const saveTimeout = 2 * time.Minute

var errSlowAsset = fault.Errorf(fault.Timeout,
	"the file had not arrived whole after %v, so nothing was saved. Try again, or check the address", saveTimeout)

// SaveAsset saves the image that the target shows, or the file that it links to, fetched with the page's cookies.
func (p *Page) SaveAsset(ctx context.Context, t Target) (Download, error) {
	e, err := p.locate(ctx, t, findTimeout)
	if err != nil {
		return Download{}, err
	}
	var asset struct {
		Address string
		Linked  bool
	}
	if err := e.run(ctx, &asset, "assetAddress"); err != nil {
		return Download{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, saveTimeout, errSlowAsset)
	defer cancel()
	switch {
	case strings.HasPrefix(asset.Address, "data:"), strings.HasPrefix(asset.Address, "blob:"):
		return e.doc.saveLocal(ctx, asset.Address)
	case asset.Linked, p.in.config.hasHeadersFor(asset.Address) && p.in.config.Hosts.AllowsRaw(asset.Address):
		// The request of saveImage is never paused, and so would get no --header.
		return p.saveLinked(ctx, asset.Address)
	}
	return e.doc.saveImage(ctx, asset.Address)
}

// saveLocal saves what a data: or blob: address holds, which only the page can read.
func (d *document) saveLocal(ctx context.Context, address string) (Download, error) {
	var local struct{ Type, Base64 string }
	if err := d.run(ctx, &local, "readLocalAsset", address); err != nil {
		return Download{}, err
	}
	content := base64.NewDecoder(base64.StdEncoding, strings.NewReader(local.Base64))
	return d.page.saveAs(fileName("", address, local.Type), content)
}

// saveImage fetches an image from wherever the page itself may load it. The request takes the browser's network
// stack, and so has its cookies, proxy and egress filter.
func (d *document) saveImage(ctx context.Context, address string) (Download, error) {
	config := d.page.in.config
	if !strings.HasPrefix(address, "http") || (config.StrictHosts && !config.allowsEgress(hostPort(address))) {
		return Download{}, config.blockedError(hostOf(address))
	}
	var reply struct {
		Resource struct {
			NetErrorName, Stream string
			HTTPStatusCode       int
			Headers              map[string]string
		}
	}
	command := wire.Command{Method: "Network.loadNetworkResource", Params: wire.Params{
		"frameId": d.frame.cdpID,
		"url":     address,
		"options": wire.Params{"disableCache": false, "includeCredentials": true},
	}}
	if err := d.session.Call(ctx, command, &reply); err != nil {
		return Download{}, err
	}
	image := reply.Resource
	if image.Stream == "" && image.HTTPStatusCode >= 400 {
		return Download{}, notSavedError(address, image.HTTPStatusCode)
	}
	if image.Stream == "" {
		return Download{}, d.page.in.explain(address, image.NetErrorName)
	}
	body, closeStream := openStream(ctx, d.session, image.Stream)
	defer closeStream()
	if image.HTTPStatusCode >= 400 {
		return Download{}, notSavedError(address, image.HTTPStatusCode)
	}
	name := fileName(header(image.Headers, "Content-Disposition"), address, header(image.Headers, "Content-Type"))
	return d.page.saveAs(name, body)
}

// saveLinked follows a link in a page of its own, so that the host guard sees every hop.
func (p *Page) saveLinked(ctx context.Context, link string) (Download, error) {
	address, err := p.b.CheckURL(link)
	if err != nil {
		return Download{}, err
	}
	tab, err := p.in.openBackground(ctx)
	if err != nil {
		return Download{}, err
	}
	defer func() { _ = tab.Close(ctx) }()
	p.b.update(func() { tab.savesAll = true })
	result, err := tab.load(ctx, proto.PageNavigate{URL: address, Referrer: p.URL()})
	if err != nil {
		return Download{}, err
	}
	if result.Changes == nil || len(result.Changes.Downloads) == 0 {
		return Download{}, notSavedError(address, result.Status)
	}
	file := result.Changes.Downloads[0]
	if file.Path == "" {
		return Download{}, fault.Errorf(fault.DownloadFailed,
			"the file was not saved: %s. --max-download-mb sets the largest size", file.State)
	}
	return file, nil
}

func notSavedError(address string, status int) error {
	return fault.Errorf(fault.HTTPError, "%.300s answered HTTP %d, so nothing was saved", address, status)
}

// SavePDF prints the page to a PDF in the output folder.
func (p *Page) SavePDF(ctx context.Context, name string) (Download, error) {
	ctx, stop := p.b.until(ctx, p.obstacleLocked)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	command := proto.PagePrintToPDF{PrintBackground: true, TransferMode: proto.PagePrintToPDFTransferModeReturnAsStream}
	var printed struct{ Stream string }
	if err := p.session.Call(ctx, command, &printed); err != nil {
		return Download{}, err
	}
	body, closeStream := openStream(ctx, p.session, printed.Stream)
	defer closeStream()
	if name == "" {
		name = cmp.Or(p.Info(ctx).Title, "page")
	}
	return p.saveAs(strings.TrimSuffix(name, ".pdf")+".pdf", body)
}

// saveAs is save for a caller outside the package, who gets a copy of the record.
func (p *Page) saveAs(name string, content io.Reader) (Download, error) {
	saved, err := p.save(name, content)
	if err != nil {
		return Download{}, err
	}
	return *saved, nil
}
