package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// listenOptions are the flags for serving over HTTP.
type listenOptions struct {
	address, tokenFile string
	certFile, keyFile  string
	hosts              []string
	allowInsecure      bool
}

func (o *listenOptions) declare(flags *flagGroup) {
	flags.StringVar(&o.address, "listen", "", "serve Streamable HTTP at /mcp on this `address`, such as 127.0.0.1:8931")
	flags.path(&o.tokenFile, tokenFileKey, "the `file` with the bearer token that --listen asks of clients")
	flags.path(&o.certFile, "tls-cert", "serve HTTPS with this PEM certificate `file`")
	flags.path(&o.keyFile, "tls-key", "the PEM `file` with that certificate's key")
	flags.BoolVar(&o.allowInsecure, "allow-insecure-http", false, "listen beyond loopback without TLS")
	flags.StringArrayVar(&o.hosts, "listen-host", nil,
		"also answer to this host `name`, as behind a reverse proxy; repeatable")
}

func (o *listenOptions) warnIfUnused() {
	if o.tokenFile != "" || o.certFile != "" || o.keyFile != "" || o.allowInsecure || len(o.hosts) > 0 {
		slog.Warn("The flags for HTTP have no effect without --listen. MCP is served on standard input and output.")
	}
}

// serve runs the server until ctx ends. It leaves standard input alone, which a service manager closes at once.
func (o *listenOptions) serve(ctx context.Context, in invocation) error {
	host, address, err := o.resolve()
	if err != nil {
		return err
	}
	tokens, err := readTokens(o.tokenFile, in)
	if err != nil {
		return err
	}
	hosts, err := guard.ParseHosts(o.hosts)
	if err != nil {
		return flagged("listen-host", err)
	}
	config := tools.HTTPConfig{Tokens: tokens, Hosts: hosts.Entries()}
	if err := config.Check(); err != nil {
		return err
	}
	if host != "" {
		config.Hosts = append(config.Hosts, host)
	}
	secure, err := o.tlsConfig(address)
	if err != nil {
		return err
	}
	listener, err := listenOn(address)
	if err != nil {
		return fmt.Errorf("--listen: can't listen on %s (%w). Stop what uses that port, or give another", address, err)
	}
	defer listener.Close()
	scheme := "http"
	if secure != nil {
		scheme = "https"
		listener = tls.NewListener(listener, secure)
		config.Hosts = slices.Concat(config.Hosts, secure.Certificates[0].Leaf.DNSNames)
	}
	return withServer(in.config, func(s *tools.Server) error {
		slog.Info("Serving MCP.", "url", fmt.Sprintf("%s://%s/mcp", scheme, listener.Addr()))
		return s.ServeListener(ctx, listener, config)
	})
}

// resolve returns the host that --listen names, and the address to listen on. A bare port is one of loopback.
func (o *listenOptions) resolve() (host string, address *net.TCPAddr, err error) {
	text := strings.TrimSpace(o.address)
	if _, err := strconv.Atoi(text); err == nil {
		text = "127.0.0.1:" + text
	}
	host, port, err := net.SplitHostPort(text)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return "", nil, errors.New("--listen takes HOST:PORT, such as 127.0.0.1:8931, with a port up to 65535")
	}
	address, err = net.ResolveTCPAddr("tcp", text)
	if err != nil {
		return "", nil, flagged("listen", err)
	}
	return host, address, nil
}

// listenOn keeps 0.0.0.0 to IPv4, which Go would take for every address of both kinds.
func listenOn(address *net.TCPAddr) (net.Listener, error) {
	network := "tcp"
	if address.IP.To4() != nil {
		network = "tcp4"
	}
	listener, err := net.ListenTCP(network, address)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return nil, failure.Err
	}
	return listener, err
}

// tlsConfig returns nil where plain HTTP is wanted and allowed.
func (o *listenOptions) tlsConfig(address *net.TCPAddr) (*tls.Config, error) {
	if o.certFile == "" && o.keyFile == "" {
		if address.IP.IsLoopback() || o.allowInsecure {
			return nil, nil
		}
		return nil, fmt.Errorf("--listen %s is not on loopback, so the token and the pages would cross the network "+
			"in the clear. Listen on 127.0.0.1, serve TLS with --tls-cert and --tls-key, or give --allow-insecure-http",
			o.address)
	}
	if o.certFile == "" || o.keyFile == "" {
		return nil, errors.New("--tls-cert and --tls-key go together. Give both")
	}
	certificate, err := tools.ReadFile(o.certFile)
	if err != nil {
		return nil, flagged("tls-cert", err)
	}
	key, err := tools.ReadFile(o.keyFile)
	if err != nil {
		return nil, flagged("tls-key", err)
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key need a certificate and its unencrypted key, as PEM (%w)", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, nil
}
