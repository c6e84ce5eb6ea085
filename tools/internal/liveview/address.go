package liveview

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/gate"
)

// place is where the view listens.
type place struct {
	// host is the one in the address that people are given.
	host       string
	port       int
	isLoopback bool
	// names are the names and addresses, besides those of loopback, that lead to it.
	names []string
}

// SplitAddress reads the value of --live-view. A port alone is one of loopback.
func SplitAddress(text string) (host, port string, err error) {
	text = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "http://"), "/")
	if !strings.Contains(text, ":") {
		text = ":" + text
	}
	host, port, err = net.SplitHostPort(text)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return "", "", errors.New("--live-view takes HOST:PORT, such as 127.0.0.1:8932, with a port up to 65535")
	}
	return strings.ToLower(cmp.Or(host, "127.0.0.1")), port, nil
}

func listen(text string) (net.Listener, place, error) {
	host, port, err := SplitAddress(text)
	if err != nil {
		return nil, place{}, err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, place{}, fmt.Errorf("--live-view: %w. Stop what uses that port, or give another; "+
			"port 0 takes a free one", err)
	}
	bound := listener.Addr().(*net.TCPAddr)
	at := place{host: host, port: bound.Port, isLoopback: bound.IP.IsLoopback(), names: []string{host}}
	if bound.IP.IsUnspecified() {
		at.host = "127.0.0.1"
		at.names = machineNames()
	}
	return listener, at, nil
}

// machineNames returns the machine's name and addresses, as far as they can be had.
func machineNames() (names []string) {
	if name, err := os.Hostname(); err == nil {
		names = append(names, strings.ToLower(name))
	}
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok {
			names = append(names, network.IP.String())
		}
	}
	return names
}

func (p place) hostPort() string { return net.JoinHostPort(p.host, strconv.Itoa(p.port)) }

// hosts are those that a request may name.
func (p place) hosts() gate.Hosts { return gate.Hosts{Names: p.names, AnyAddress: !p.isLoopback} }

// isOwnHost says whether a browser on this machine would reach the view by that host.
func (p place) isOwnHost(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		address = address.Unmap()
		return address.IsLoopback() || address.IsUnspecified() || slices.Contains(p.names, address.String())
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || slices.Contains(p.names, host)
}
