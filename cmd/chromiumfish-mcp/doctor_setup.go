package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
	"github.com/chromiumfishmcp/chromiumfish-mcp/cmd/internal/coherence"
	"github.com/chromiumfishmcp/chromiumfish-mcp/download"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// canWriteIn tries the folder or, if it has yet to be made, the nearest one above it.
func canWriteIn(dir string) error {
	file, err := os.CreateTemp(dir, ".doctor-")
	if errors.Is(err, fs.ErrNotExist) && filepath.Dir(dir) != dir {
		if _, missing := os.Stat(dir); missing != nil {
			return canWriteIn(filepath.Dir(dir))
		}
	}
	if err != nil {
		return fmt.Errorf("%s can't be written: %w", dir, errors.Unwrap(err))
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

func checkCache() diagnosis {
	dir, err := download.CacheDir()
	if err == nil {
		err = canWriteIn(dir)
	}
	if err != nil {
		return failed("cache", err.Error(), "Set CHROMIUMFISH_CACHE_DIR to a folder that you can write.")
	}
	return passed("cache", dir+" can be written")
}

func checkProxy(ctx context.Context, upstream *proxy.Upstream) diagnosis {
	const name = "proxy"
	if upstream == nil {
		return passed(name, "none; connections are direct")
	}
	site, err := coherence.Start("")
	if err != nil {
		return failed(name, err.Error(), "Let this program listen on 127.0.0.1.")
	}
	defer site.Close()
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	err = ping(ctx, upstream.Client(), site.URL+"ping")
	switch {
	case err == nil:
		return passed(name, fmt.Sprintf("%s carried a request to the bundled page", upstream))
	case errors.Is(err, proxy.ErrAuth):
		return failed(name, err.Error(), "Correct the user and password in --proxy or CHROMIUMFISH_MCP_PROXY.")
	case errors.Is(err, proxy.ErrUnreachable), ctx.Err() != nil:
		return failed(name, err.Error(),
			"Start the proxy, or correct its scheme, host and port in --proxy or CHROMIUMFISH_MCP_PROXY.")
	}
	return warned(name,
		fmt.Sprintf("%s takes connections, but did not reach the bundled page on loopback: %v", upstream, err),
		"A proxy on another machine never can. Navigate to a site to try it in full.")
}

func ping(ctx context.Context, client *http.Client, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := client.Transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusNoContent {
		return fmt.Errorf("HTTP %d", response.StatusCode)
	}
	return nil
}

func checkPolicy(config tools.Config) diagnosis {
	const name = "policy"
	b := config.Browser
	for _, output := range []struct{ flag, path, dir string }{
		{"--output-dir", b.OutputDir, b.OutputDir}, {"--trace", config.TraceDir, config.TraceDir},
		{"--audit-log", config.AuditLog, filepath.Dir(config.AuditLog)},
		{"--har", config.HARFile, filepath.Dir(config.HARFile)},
		{"--record", config.RecordFile, filepath.Dir(config.RecordFile)},
	} {
		if output.path == "" {
			continue
		}
		if err := canWriteIn(output.dir); err != nil {
			return failed(name, err.Error(), fmt.Sprintf("Give %s a place that you can write.", output.flag))
		}
	}
	if agent := b.Agent; agent != nil && (agent.URL == "" || agent.Key == "" || agent.Model == "") {
		return failed(name, "--allow-native-agent has no model to use",
			"Set OPENAI_API_BASE, OPENAI_API_KEY and OPENAI_API_MODEL.")
	}
	parts := []string{"mode " + config.Mode, "hosts: " + cmp.Or(strings.Join(b.Hosts.Entries(), ", "), "any")}
	for _, gate := range []struct {
		flag string
		on   bool
	}{
		{"--strict-hosts", b.StrictHosts},
		{"--allow-eval", config.AllowEval},
		{"--allow-challenge", config.AllowChallenge},
		{"--allow-native-agent", config.AllowAgent},
		{"--upload-dir", len(config.Uploads) > 0},
		{"--secrets", config.Secrets != nil},
		{"--confirm " + strings.Join(config.Confirm, ","), len(config.Confirm) > 0},
	} {
		if gate.on {
			parts = append(parts, gate.flag)
		}
	}
	detail := strings.Join(parts, "; ")
	for _, dir := range config.Uploads {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return warned(name, fmt.Sprintf("%s; %s is no folder", detail, dir), "Create it, or correct --upload-dir.")
		}
	}
	if b.Hosts.Empty() && (len(config.Uploads) > 0 || b.ProfileDir != "" || b.StorageState != nil) {
		return warned(name, detail+"; a page that misleads the model can send it anywhere with your files or logins",
			"Name the sites that you need with --allowed-host.")
	}
	return passed(name, detail)
}
