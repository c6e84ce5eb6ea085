package session

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/userfile"
)

var (
	secretName = regexp.MustCompile(`^[A-Z0-9_.]+$`)
	hostEntry  = regexp.MustCompile(`[^,;\s]+`)
)

// dollar stands in for $ during parsing, which would otherwise silently expand part of a password as a variable.
const dollar = "\uE000"

// ReadSecrets reads a dotenv file of NAME=value and NAME_HOSTS=a.example,b.example. Its errors quote no value.
func ReadSecrets(path string) (*Secrets, error) {
	values, err := readDotenv(path)
	if err != nil {
		return nil, err
	}
	secrets := &Secrets{byName: map[string]secret{}}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if owner, isHosts := strings.CutSuffix(name, "_HOSTS"); isHosts {
			if _, ok := values[owner]; !ok {
				return nil, fmt.Errorf("%s has %s but no %s. Add the secret, or remove its hosts", path, name, owner)
			}
			continue
		}
		hosts, err := guard.ParseHosts(hostEntry.FindAllString(values[name+"_HOSTS"], -1))
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s, %s_HOSTS: %w", path, name, err)
		case hosts.Empty():
			return nil, fmt.Errorf(
				"%s: the secret %s has no hosts. Add a line such as %s_HOSTS=example.com", path, name, name)
		case values[name] == "":
			return nil, fmt.Errorf(
				"%s: the secret %s is empty. If its value starts with #, put it in single quotes", path, name)
		}
		secrets.byName[name] = secret{
			value: values[name], hosts: hosts.Exact(), authenticator: newAuthenticator(values[name]),
		}
	}
	if len(secrets.byName) == 0 {
		return nil, fmt.Errorf("%s has no secrets. Write NAME=value and NAME_HOSTS=example.com", path)
	}
	return secrets, nil
}

// readDotenv returns a file's values under their names in upper case.
func readDotenv(path string) (map[string]string, error) {
	data, err := userfile.Read(path)
	if err != nil {
		return nil, err
	}
	text := strings.NewReplacer("$", dollar, "\r\n", "\n", "\r", "\n").Replace(string(data))
	parsed, ok := parseDotenv(text)
	if !ok {
		return nil, fmt.Errorf(
			"%s, line %d, is not NAME=value. Close its quotes, or start it with # if it is a comment",
			path, firstBadLine(text))
	}
	values := map[string]string{}
	for name, value := range parsed {
		name = strings.ToUpper(name)
		if _, twice := values[name]; twice {
			return nil, fmt.Errorf("%s has %s twice, in different letter case. Remove one", path, name)
		}
		values[name] = strings.ReplaceAll(value, dollar, "$")
	}
	return values, nil
}

// parseDotenv drops the parser's own error, since that quotes values.
func parseDotenv(text string) (values map[string]string, ok bool) {
	values, err := godotenv.Unmarshal(text)
	if err != nil {
		return nil, false
	}
	for name := range values {
		if !secretName.MatchString(strings.ToUpper(name)) {
			return nil, false
		}
	}
	return values, true
}

// firstBadLine finds the line after the longest start of the text that parses.
func firstBadLine(text string) int {
	lines := strings.SplitAfter(text, "\n")
	for count := min(len(lines), 2000); count > 0; count-- {
		if _, ok := parseDotenv(strings.Join(lines[:count], "")); ok {
			return count + 1
		}
	}
	return 1
}
