package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

func TestCallArguments(t *testing.T) {
	known, err := newCatalog(t.Context(), nil)
	expect.NoError(t, err)
	input := func() ([]byte, error) { return []byte(`{"url": "piped"}`), nil }
	// Each line has its words between bars. It gives these arguments, or an error with this text.
	for line, want := range map[string]string{
		"type_text|--text|007|--submit|--target=a=b": `{"submit":true,"target":"a=b","text":"007"}`,
		"type-text|--clear|false|--return-snapshot":  `{"clear":false,"returnSnapshot":true}`,
		"type_text|--no-clear|--submit=YES|--text|":  `{"clear":false,"submit":true,"text":""}`,
		"type_text|--text|--force|--page_id|p1":      `{"pageId":"p1","text":"--force"}`,
		"type_text|--text=--submit":                  `{"text":"--submit"}`,
		"type_text|--text|-":                         `{"text":"-"}`,
		`type_text|--text|{"a": 1}`:                  `{"text":"{\"a\": 1}"}`,
		`type_text|--submit|{"text": "a"}`:           `{"submit":true,"text":"a"}`,
		"scroll|--delta-y|-300.5":                    `{"deltaY":-300.5}`,
		"select_option|--values|a,b|c|--values|[d]":  `{"values":["a,b","c","[d]"]}`,
		`select_option|--values|["a", "b"]`:          `{"values":["a","b"]}`,
		"click|--modifiers|Shift,Alt":                `{"modifiers":["Shift","Alt"]}`,
		`fill_form|--fields|{"target":"a"}|{}`:       `{"fields":[{"target":"a"},{}]}`,
		`click|--position|{"x":1}|--position.y|2`:    `{"position":{"x":1,"y":2}}`,
		"wait_for|--condition.time-ms|5":             `{"condition":{"timeMs":5}}`,
		"--session|seller|navigate|-":                `{"session":"seller","url":"piped"}`,
		`batch|--steps|{"arguments":{"any":1}}`:      `{"steps":[{"arguments":{"any":1}}]}`,
		`extract|--fields|{"decimal":","}`:           `{"fields":[{"decimal":","}]}`,
		"extract|--detail.wait-for|h1":               `{"detail":{"waitFor":"h1"}}`,

		"navigat":                                  "Did you mean navigate?",
		"screenshot":                               "Did you mean take_screenshot?",
		"--url|a":                                  "name a tool first",
		"navigate|--ulr|a":                         "Did you mean --url?",
		"navigate|--allowed-host|a":                "That is a flag of start",
		"snapshot|--max-char|5":                    "Did you mean --maxChars?",
		`navigate|{"page_id": "p1"}`:               "Did you mean pageId?",
		`fill_form|{"fields": [{"valeu": "a"}]}`:   "Did you mean fields.value?",
		"wait_for|--condition.knd|time":            "Did you mean --condition.kind?",
		"navigate|--url.host|a":                    "no argument --url.host",
		"navigate|--no-url":                        "no argument --no-url",
		"navigate|--url":                           "--url needs a value",
		"type_text|--text|--submit":                "--text needs a value",
		"type_text|--text|two|words":               "quote one with spaces",
		"type_text|--submit|maybe":                 "--submit takes true or false",
		"type_text|--text|caf\xe9":                 "not UTF-8",
		"scroll|--deltaY|NaN":                      "--deltaY takes a number",
		"navigate|--url|a|--url|b":                 "url is given twice",
		`navigate|--url|a|{"url": "b"}`:            "url is given twice",
		"navigate|{url: a}":                        "not valid JSON",
		`navigate|{"url": "a"} {"url": "another"}`: "not valid JSON",
		"click|--position|1,2":                     "--position takes JSON",
	} {
		got, err := argumentsOf(t, known, strings.Split(line, "|"), input)
		wantsError := !strings.HasPrefix(want, "{")
		if wantsError && (err == nil || !strings.Contains(err.Error(), want)) || !wantsError && got != want {
			t.Errorf("%s gave %s and the error %v, want %s", line, got, err, want)
		}
	}
}

func argumentsOf(t *testing.T, known catalog, words []string, input inputReader) (string, error) {
	name, words, err := cutTool(words)
	if err != nil {
		return "", err
	}
	tool, err := known.find(t.Context(), name)
	if err != nil {
		return "", err
	}
	arguments, err := parseArguments(tool, words, input)
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal(arguments)
	return string(encoded), err
}

func TestAPageCannotCommandTheTerminal(t *testing.T) {
	if got := strings.Map(harmless, "é\x1b]0;x\a\n\t"); got != "é\uFFFD]0;x\uFFFD\n\t" {
		t.Errorf("the terminal would get %q", got)
	}
}
