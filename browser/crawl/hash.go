package crawl

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
)

// dataHash is the digest of a record's content, rows and captured answers. Outputs store it and later runs compare it,
// so what goes into it must not change. It is the same for a record that was read back from a file.
func (r record) dataHash() (string, error) {
	encoded, err := json.Marshal([]any{r.Content, r.Rows, r.Captured})
	if err != nil {
		return "", err
	}
	// Decoding and encoding again sorts the keys, and gives each text one spelling.
	var data [3]any
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	if err := decoder.Decode(&data); err != nil {
		return "", err
	}
	if text, isText := data[0].(string); isText && r.FinalURL != nil && *r.FinalURL != "" {
		// A link to a place in the page itself is the same link under each of the page's addresses.
		page, _, _ := strings.Cut(*r.FinalURL, "#")
		data[0] = strings.ReplaceAll(text, page+"#", "#")
	}
	if answers, isList := data[2].([]any); isList {
		data[2] = steadyAnswers(answers)
	}
	digest := sha256.New()
	err = json.NewEncoder(digest).Encode(data)
	return hex.EncodeToString(digest.Sum(nil)), err
}

// steadyAnswers leaves out what differs from one load to the next: the order in which the answers came, and their
// addresses, which often hold the time.
func steadyAnswers(answers []any) []string {
	var texts []string
	for _, answer := range answers {
		if fields, isObject := answer.(map[string]any); isObject {
			delete(fields, "url")
		}
		// What was decoded can be encoded.
		encoded, _ := json.Marshal(answer)
		texts = append(texts, string(encoded))
	}
	slices.Sort(texts)
	return texts
}
