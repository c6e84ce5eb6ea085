package launch

import (
	"crypto/x509"
	"encoding/base64"
)

// authoritiesPreference is where Chromium keeps its CACertificates policy. It adds trust anchors for one profile,
// and leaves every check in place.
const authoritiesPreference = "certificates.ca_certificates"

// encodedAuthorities is never nil, so that a kept profile loses the authorities of an earlier run.
func (o *Options) encodedAuthorities() []string {
	encoded := []string{}
	for _, certificate := range o.Authorities {
		encoded = append(encoded, base64.StdEncoding.EncodeToString(certificate.Raw))
	}
	return encoded
}

// Roots returns the system's authorities with these added. For none it returns nil, which stands for the system's.
func Roots(authorities []*x509.Certificate) *x509.CertPool {
	if len(authorities) == 0 {
		return nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	for _, certificate := range authorities {
		roots.AddCert(certificate)
	}
	return roots
}
