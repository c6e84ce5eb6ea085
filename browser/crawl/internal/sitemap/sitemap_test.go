package sitemap

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestEachFormGivesItsAddresses(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(
		`<?xml version="1.0" encoding="UTF-16"?><urlset><url><loc>é</loc></url></urlset>`)
	for text, want := range map[string]string{
		`<?xml version="1.0"?><?xml-stylesheet href="s.xsl"?><!-- <loc>no</loc> -->
		<s:urlset xmlns:s="urn:map" xmlns:i="urn:image"><s:url><i:loc>no</i:loc><s:loc>
		a?x=1&amp;y=&#50; </s:loc><i:image><i:loc>no</i:loc></i:image></s:url></s:urlset>`: "a?x=1&y=2",
		`<urlset><url><loc><![CDATA[a?b&amp;c]]></loc></url></urlset>`:                           "a?b&amp;c",
		`<urlset><url><loc>d?e&copy=1</loc></url></urlset>`:                                      "d?e&copy=1",
		"<?xml version='1.0' encoding='ISO-8859-1'?><urlset><url><loc>\xe9</loc></url></urlset>": "é",
		wide: "é",
		`<!DOCTYPE u [<!ENTITY e "long">]><urlset><url><loc>&e;</loc></url></urlset>`: "&e;",
		`<rss><channel><link>no</link><item><link>a</link></item></channel></rss>`:    "a",
		`<feed><entry><link rel="edit" href="no"/><link href="a"/></entry></feed>`:    "a",
		"\uFEFFhttp://a\r\n\r\n http://b":                                             "http://a http://b",
	} {
		file, err := Read(strings.NewReader(text))
		var got []string
		for _, entry := range file.Entries {
			got = append(got, entry.Address)
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestTheProtocolsLimitsHold(t *testing.T) {
	for count, want := range map[int]error{MaxEntries: nil, MaxEntries + 1: errTooMany} {
		file, err := Read(strings.NewReader(strings.Repeat("http://a\n", count)))
		if !errors.Is(err, want) || len(file.Entries) != MaxEntries {
			t.Errorf("%d: got %d, %v", count, len(file.Entries), err)
		}
	}
	pack := func(text string) []byte {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = io.WriteString(w, text)
		_ = w.Close()
		return packed.Bytes()
	}
	// Packed files may be joined, so this one unpacks to a gigabyte.
	bomb := append(pack("http://a\nhttp://"), bytes.Repeat(pack(strings.Repeat("b", 1<<20)), 1024)...)
	if file, err := Read(bytes.NewReader(bomb)); !errors.Is(err, errTooLarge) || len(file.Entries) != 1 {
		t.Errorf("got %d entries and %v", len(file.Entries), err)
	}
	for _, damaged := range []string{
		string(bomb[:20]), "<urlset>" + strings.Repeat("<a>", 99), "<urlset><url>", "Not found", "<html>",
	} {
		if _, err := Read(strings.NewReader(damaged)); err == nil {
			t.Errorf("%q was accepted", damaged)
		}
	}
}
