package journal

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/effect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/userfile"
)

const recordingVersion = 2

// Step is a call by name, as a client, a batch or a recording makes it.
type Step struct {
	Tool      string         `json:"tool"`
	Arguments map[string]any `json:"arguments,omitempty"`
}

// Placeholder matches {{NAME}} and {{var:NAME}}. It captures the prefix, if there is one, and the name.
var Placeholder = regexp.MustCompile(`\{\{\s*((?i:var)\s*:)?\s*([\pL_](?:[\pL\d_. -]*[\pL\d_])?)\s*\}\}`)

// Recording is the stored format of --record.
type Recording struct {
	Header
	Steps []RecordedStep `json:"steps"`
}

// Header is what a recording holds besides its steps.
type Header struct {
	Version int      `json:"version"`
	Hosts   []string `json:"hosts"`
	// Truncated says that the session went on after the recording was full.
	Truncated bool `json:"truncated,omitempty"`
	// NotRecorded describes what a person did that no step repeats.
	NotRecorded []string `json:"notRecorded,omitempty"`
	// Literal names the placeholders that were typed or shown as plain text. They need no value.
	Literal []string `json:"literal,omitempty"`
	// IgnoreRequests lists endpoints whose failure fails no step.
	IgnoreRequests []string `json:"ignoreRequests,omitempty"`
	// UnpromptedRequests lists those to which the page sends data by itself, so no step must wait for them.
	UnpromptedRequests []string `json:"unpromptedRequests,omitempty"`
}

// RecordedStep is a call with what it led to, and with what the user expects of it.
type RecordedStep struct {
	Step
	LedTo  *effect.LedTo `json:"ledTo,omitempty"`
	Expect any           `json:"expect,omitempty"`
}

// ParseRecording reads a recording that a person may have edited.
func ParseRecording(data []byte) (Recording, error) {
	var recording Recording
	if err := userfile.DecodeJSON(data, &recording); err != nil {
		return Recording{}, fmt.Errorf("the file is no recording: %w", err)
	}
	switch {
	case recording.Version > recordingVersion:
		return Recording{}, fmt.Errorf(
			"the recording has format version %d, and this server reads up to %d. Upgrade the server",
			recording.Version, recordingVersion)
	case recording.Version < 1 || len(recording.Steps) == 0:
		return Recording{}, fmt.Errorf(
			`the file is no recording: it needs "version": %d and a list of "steps"`, recordingVersion)
	case recording.Truncated:
		return Recording{}, fmt.Errorf("the recording was full after %d steps, and lacks the rest of its job. "+
			`Record a shorter one, or remove "truncated" to run these steps alone`, len(recording.Steps))
	case len(recording.NotRecorded) > 0:
		return Recording{}, fmt.Errorf("the recording lacks something that the person did (%s). "+
			`Add steps for it, or see that the job can do without. Then remove "notRecorded"`,
			strings.Join(recording.NotRecorded, "; "))
	}
	return recording, refuseMisspeltKeys(data)
}

// refuseMisspeltKeys keeps a check from being skipped for a slip in its name. Other keys are the user's notes.
func refuseMisspeltKeys(data []byte) error {
	var raw struct{ Steps []map[string]json.RawMessage }
	if err := userfile.DecodeJSON(data, &raw); err != nil {
		return err
	}
	for i, step := range raw.Steps {
		for key := range step {
			for _, known := range []string{"expect", "ledTo", "arguments"} {
				distance := levenshtein.ComputeDistance(strings.ToLower(key), strings.ToLower(known))
				if distance > 0 && distance <= 2 {
					return fmt.Errorf("step %d of %d has the key %q. Write %q", i+1, len(raw.Steps), key, known)
				}
			}
		}
	}
	return nil
}

// PageOrder holds page ids in the order that steps came upon them. A recording's page-2 is the second of these,
// since real ids also count pages that only failed or unrecorded calls opened.
type PageOrder struct {
	ids []string
}

// Learn adds the page that a step used, which may be nil, and then the browser's other pages that are not blank.
func (o *PageOrder) Learn(b *browser.Browser, used *browser.Page) {
	if used != nil {
		o.add(used.ID())
	}
	for _, page := range b.OpenPages() {
		if page.URL() != "about:blank" {
			o.add(page.ID())
		}
	}
}

func (o *PageOrder) add(id string) {
	if !slices.Contains(o.ids, id) {
		o.ids = append(o.ids, id)
	}
}

// recordedID returns the id by which a recording knows a real page.
func (o *PageOrder) recordedID(realID string) string {
	return fmt.Sprint("page-", slices.Index(o.ids, realID)+1)
}

// RealID returns the id of the page that a recording's id stands for, if the steps have come upon it.
func (o *PageOrder) RealID(recordedID string) (string, bool) {
	var position int
	_, err := fmt.Sscanf(recordedID, "page-%d", &position)
	if err != nil || position < 1 || position > len(o.ids) {
		return "", false
	}
	return o.ids[position-1], true
}
