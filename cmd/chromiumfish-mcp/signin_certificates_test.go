package main_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// certify makes a certificate for a name. With no issuer it makes an authority.
func certify(t *testing.T, issuer *tls.Certificate, name string, life time.Duration) *tls.Certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	expect.NoError(t, err)
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: name},
		NotBefore:             time.Now().Add(-48 * time.Hour),
		NotAfter:              time.Now().Add(life),
		BasicConstraintsValid: true,
	}
	if issuer == nil {
		template.IsCA = true
		template.KeyUsage = x509.KeyUsageCertSign
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	} else {
		template.DNSNames = []string{name}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, &key.PublicKey, issuer.PrivateKey)
	expect.NoError(t, err)
	leaf, err := x509.ParseCertificate(der)
	expect.NoError(t, err)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}

func asPEM(certificate *tls.Certificate) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Leaf.Raw}))
}

// serveTLS returns an address on localhost.
func serveTLS(t *testing.T, certificate *tls.Certificate, handler http.Handler) string {
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{*certificate}}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
}

// The mirror has no build, so install fails either way. What counts is whether it was asked.
func TestCertificateFilesServeOurOwnRequests(t *testing.T) {
	t.Parallel()
	authority, other := certify(t, nil, "Ours", time.Hour), certify(t, nil, "Other", time.Hour)
	bundle := "# Other\n" + asPEM(other) + "subject=Ours\n" + asPEM(authority)
	path := filepath.Join(t.TempDir(), "ca")
	site := browsertest.NewSite(t)
	site.Handle("*", http.NotFound)
	address := serveTLS(t, certify(t, authority, "localhost", time.Hour), site)
	env := []string{"CHROMIUMFISH_CACHE_DIR=" + t.TempDir()}

	for text, want := range map[string]bool{
		asPEM(other):               false,
		string(authority.Leaf.Raw): true,
		"\ufeff" + strings.ReplaceAll(bundle, "\n", " \r\n  "): true,
	} {
		expect.Write(t, path, text)
		before := len(site.Requests(""))
		log := refuses(t, env, "install", "--download-mirror", address, "--ca-cert", path)
		if asked := len(site.Requests("")) > before; asked != want {
			t.Errorf("with %q the mirror was asked: %v. The log is %s", text, asked, log)
		}
	}
	for text, cause := range map[string]string{"": "no certificate", bundle[:len(bundle)-90]: "cut short"} {
		expect.Write(t, path, text)
		has(t, refuses(t, nil, "--ca-cert", path), cause)
	}

	expect.Write(t, path, bundle)
	toolstest.Run(t, toolstest.Command(t, env, "doctor", "--proxy", address, "--ca-cert", path, "--chrome-path", path))
	site.Await("/ping")
}

func checkAuthority(t *testing.T, p *toolstest.Process, authority *tls.Certificate, site http.Handler) {
	// Each server sends the authority along, which must not be enough.
	withChain := func(leaf *tls.Certificate) string {
		leaf.Certificate = append(leaf.Certificate, authority.Leaf.Raw)
		return serveTLS(t, leaf, site)
	}
	p.Go(withChain(certify(t, authority, "localhost", time.Hour))).Is("title", "Plain")
	for cause, leaf := range map[string]*tls.Certificate{
		"ERR_CERT_COMMON_NAME_INVALID": certify(t, authority, "other.localhost", time.Hour),
		"ERR_CERT_DATE_INVALID":        certify(t, authority, "localhost", -time.Hour),
		"ERR_CERT_AUTHORITY_INVALID":   certify(t, certify(t, nil, "Theirs", time.Hour), "localhost", time.Hour),
	} {
		has(t, p.Call("navigate", toolstest.Args{"url": withChain(leaf)}).Text, cause)
	}
}
