package main

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"regexp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

func (o *options) readAuthorities() error {
	b := &o.Browser
	for _, path := range o.caCerts {
		certificates, err := readCertificates(path)
		if err != nil {
			return flagged("ca-cert", err)
		}
		b.Authorities = append(b.Authorities, certificates...)
	}
	b.Source.Roots = b.Roots()
	b.Proxy.Trust(b.Source.Roots)
	return nil
}

// readCertificates reads a DER file, or all the certificates of a PEM file. It passes over keys.
func readCertificates(path string) ([]*x509.Certificate, error) {
	path, err := expandPath(path)
	if err != nil {
		return nil, err
	}
	data, err := tools.ReadFile(path)
	if err != nil {
		return nil, err
	}
	certificates, err := x509.ParseCertificates(data)
	if err == nil && len(certificates) > 0 {
		return certificates, nil
	}
	// A certificate that was pasted from a YAML file or a mail is indented.
	text := regexp.MustCompile(`\s*[\r\n]\s*`).ReplaceAll(bytes.TrimSpace(data), []byte("\n"))
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("%s has a damaged certificate (%w). Export it again", path, err)
		}
		certificates = append(certificates, certificate)
	}
	// The decoder passes over a block that it can't read.
	if len(certificates) < bytes.Count(text, []byte("BEGIN CERTIFICATE-")) {
		return nil, fmt.Errorf("%s has a certificate that is damaged or cut short. Export it again", path)
	}
	if len(certificates) == 0 {
		return nil, fmt.Errorf("%s has no certificate. Give the authority's certificate as PEM or DER", path)
	}
	return certificates, nil
}
