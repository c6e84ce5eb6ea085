package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

func (o *options) readExtensions() error {
	b := &o.Browser
	for _, dir := range o.extensions {
		extension, err := readExtension(dir, b.Proxy != nil || b.StrictHosts)
		if err != nil {
			return flagged("extension", err)
		}
		if !slices.Contains(b.Extensions, extension) {
			b.Extensions = append(b.Extensions, extension)
		}
	}
	return nil
}

// manifest is the part of an extension's manifest.json that is checked at start. The browser checks the rest.
type manifest struct {
	Name            string
	Version         string
	ManifestVersion int `json:"manifest_version"`
	Permissions     []any
	Background      struct {
		ServiceWorker string `json:"service_worker"`
	}
}

func readExtension(dir string, proxied bool) (browser.Extension, error) {
	dir, err := expandPath(dir)
	if err != nil {
		return browser.Extension{}, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return browser.Extension{}, fmt.Errorf(
			"%s is no folder. Give the folder that has manifest.json, and unpack a .crx or .zip first", dir)
	}
	m, err := readManifest(filepath.Join(dir, "manifest.json"))
	if err != nil {
		return browser.Extension{}, err
	}
	if proxied && slices.Contains(m.Permissions, any("proxy")) {
		return browser.Extension{}, fmt.Errorf("the extension in %s has the proxy permission, "+
			"with which it could go around --proxy and --strict-hosts. Drop it or them", dir)
	}
	return browser.Extension{Dir: dir, HasWorker: m.Background.ServiceWorker != ""}, nil
}

func readManifest(path string) (m manifest, err error) {
	data, err := tools.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return m, fmt.Errorf("%s is missing. Give the folder that has the extension's manifest.json", path)
	}
	if err != nil {
		return m, err
	}
	// The browser allows comments.
	data, err = hujson.Standardize(append(data, '\n'))
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	if err != nil {
		return m, fmt.Errorf("%s is no valid manifest: %w", path, err)
	}
	if m.Name == "" || m.Version == "" || m.ManifestVersion == 0 {
		return m, fmt.Errorf("%s needs a name, a version and a manifest_version. Add what is missing", path)
	}
	return m, nil
}
