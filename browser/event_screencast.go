package browser

import (
	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
)

type screencastEvent struct {
	Data      []byte
	SessionID int
	Metadata  struct{ DeviceWidth, DeviceHeight float64 }
}

func (p *Page) onScreencastFrame(session wire.Session, e screencastEvent) {
	session.Post(proto.PageScreencastFrameAck{SessionID: e.SessionID})
	if p.screencast != nil {
		p.screencast.showLocked(e.Data, e.Metadata.DeviceWidth, e.Metadata.DeviceHeight)
	}
}
