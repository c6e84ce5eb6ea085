package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/journal"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/liveview"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/mask"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
)

// checkLiveView refuses settings with which the view would be missing, or its address open to a model.
func (c Config) checkLiveView() error {
	if c.LiveView == "" {
		if c.LiveViewFile != "" {
			return errors.New("--live-view-file has an effect only with --live-view. Add that, or drop it")
		}
		return nil
	}
	for _, each := range c.EachSession() {
		for _, dir := range each.Uploads {
			if c.LiveViewFile != "" && contains(dir, c.LiveViewFile) {
				return fmt.Errorf("--live-view-file is inside the --upload-dir %s, from where an agent could "+
					"get at the address. Put it elsewhere", dir)
			}
		}
	}
	_, _, err := liveview.SplitAddress(c.LiveView)
	return err
}

// openSessions opens the defined sessions and, if there is to be one, the live view of them. After an error nothing
// is left open.
func (r *roster) openSessions(config Config) (err error) {
	if config.LiveView == "" {
		return r.openDefined()
	}
	r.view, err = liveview.Listen(config.LiveView)
	if err != nil {
		return err
	}
	r.hidden = append(r.hidden, mask.Secret{Value: r.view.Token()})
	if err := r.openDefined(); err != nil {
		return err
	}
	if err := r.view.Start(r.all, config.LiveViewFile); err != nil {
		closeErr := r.close()
		return errors.Join(err, closeErr)
	}
	return nil
}

// all returns every session, whoever may use it.
func (r *roster) all() []*session.Session {
	var all []*session.Session
	for _, m := range r.visible(context.Background()) {
		all = append(all, m.session)
	}
	return all
}

// addLiveView has the view, if there is one, hear of the calls of a session that is about to open.
func (r *roster) addLiveView(m *member, config *session.Config) {
	if r.view == nil {
		return
	}
	config.CanBeTakenOver = true
	config.Browser.OffLimits = r.view.OffLimits()
	config.Journal.OnEnd = func(entry *journal.Entry, answer journal.Answer) {
		r.view.EndCall(m.session, entry, answer)
	}
}
