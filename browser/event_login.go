package browser

import (
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
)

const maxAnsweredAuth = 500

type authEvent struct {
	RequestID     string
	AuthChallenge struct{ Source, Origin string }
	session       wire.Session
}

// onAuthRequired gives a site or the forwarder its login, once for each request. p may be nil.
func (in *instance) onAuthRequired(p *Page, e authEvent) {
	// Cancelling shows the server's own 401 page, where the default is a prompt that nobody can answer.
	answer := &proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseCancelAuth}
	if in.isAttached() && (e.AuthChallenge.Source == "Proxy" || p == nil || p.isUsersTurnLocked()) {
		// The user answers for their own proxy, and for what they do in their own tab.
		answer.Response = proto.FetchAuthChallengeResponseResponseDefault
	}
	login, known := in.loginForChallenge(e)
	asked := e.AuthChallenge.Source + e.RequestID
	if known && !slices.Contains(in.answeredAuth, asked) {
		answer.Response = proto.FetchAuthChallengeResponseResponseProvideCredentials
		answer.Username = login.user
		answer.Password = login.Password
		in.answeredAuth = bounded(in.answeredAuth, maxAnsweredAuth, asked)
	}
	id := proto.FetchRequestID(e.RequestID)
	e.session.Post(proto.FetchContinueWithAuth{RequestID: id, AuthChallengeResponse: answer})
}

func (in *instance) loginForChallenge(e authEvent) (Login, bool) {
	if e.AuthChallenge.Source != "Proxy" {
		return in.config.loginFor(e.AuthChallenge.Origin)
	}
	isOurs := in.forwarder != nil && e.AuthChallenge.Origin == in.forwarder.URL()
	return Login{user: proxy.LoginUser, Password: in.b.forwarderPassword}, isOurs
}
