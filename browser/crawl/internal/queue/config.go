package queue

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// Config says how to reach a broker.
type Config struct {
	// URL may hold a user and password, or a token. Commas separate the servers of a cluster.
	URL string
	// These are paths, or empty.
	Credentials, CA, Cert, Key string
	// Beat is the unit of all timeouts; 0 means a second.
	Beat time.Duration
}

func (c Config) beats(n int) time.Duration { return time.Duration(n) * cmp.Or(c.Beat, defaultBeat) }

// errBadURL quotes nothing, since a URL that can't be read has its password in no known place.
var errBadURL = errors.New("--queue takes a URL such as nats://HOST:4222, tls://USER:PASSWORD@HOST or " +
	"nats://TOKEN@HOST. In a password, write , / ? # % and a space as %2C %2F %3F %23 %25 and %20")

// servers returns the broker's addresses without their credentials, for messages.
func (c Config) servers() (string, error) {
	var names []string
	for address := range strings.SplitSeq(c.URL, ",") {
		u, err := url.Parse(strings.TrimSpace(address))
		if err != nil || u.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) {
			return "", errBadURL
		}
		if strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
			return "", errBadURL
		}
		names = append(names, u.Scheme+"://"+u.Host)
	}
	return strings.Join(names, ","), nil
}

// security returns the options that read the files.
func (c Config) security() ([]nats.Option, error) {
	var options []nats.Option
	if (c.Cert == "") != (c.Key == "") {
		return nil, errors.New("a client certificate needs both --queue-cert and --queue-key")
	}
	if c.Cert != "" {
		options = append(options, nats.ClientCert(c.Cert, c.Key))
	}
	if c.CA != "" {
		options = append(options, nats.RootCAs(c.CA))
	}
	if c.Credentials != "" {
		options = append(options, nats.UserCredentials(c.Credentials))
	}
	return options, nil
}
