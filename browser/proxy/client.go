package proxy

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/url"
)

// Client returns an HTTP client that goes through u, or directly if u is nil. It
// ignores proxy environment variables, keeps no idle connections, and fails with
// the same errors as the forwarder. The request's context bounds reading the body.
func (u *Upstream) Client() *http.Client {
	return u.ClientTrusting(nil)
}

// ClientTrusting is Client with these authorities for the sites' certificates. Nil stands for the system's.
func (u *Upstream) ClientTrusting(roots *x509.CertPool) *http.Client {
	return &http.Client{Transport: roundTripper{upstream: u, roots: roots}}
}

// Trust sets the authorities for the certificate of an https proxy itself. Call it before u is used.
func (u *Upstream) Trust(roots *x509.CertPool) {
	if u != nil {
		u.roots = roots
	}
}

type roundTripper struct {
	upstream *Upstream
	roots    *x509.CertPool
}

func (r roundTripper) RoundTrip(req *http.Request) (*http.Response, error) {
	u := r.upstream
	transport := &http.Transport{
		DialContext: func(ctx context.Context, _, target string) (net.Conn, error) {
			return u.dial(ctx, target)
		},
		TLSClientConfig:       &tls.Config{RootCAs: r.roots},
		DisableKeepAlives:     true,
		TLSHandshakeTimeout:   targetTimeout,
		ResponseHeaderTimeout: targetTimeout,
	}
	if !u.speaksHTTP() || req.URL.Scheme != "http" {
		return transport.RoundTrip(req)
	}
	// Many proxies refuse CONNECT to port 80. dialProxy adds TLS where it is due.
	via := &url.URL{Scheme: "http", Host: u.address}
	if u.hasLogin() {
		via.User = url.UserPassword(u.user, u.password)
	}
	transport.Proxy = http.ProxyURL(via)
	transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) { return u.dialProxy(ctx) }
	response, err := transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if err := u.refusal(req.URL.Host, response.StatusCode, response.Header.Get); err != nil {
		response.Body.Close()
		return nil, err
	}
	return response, nil
}
