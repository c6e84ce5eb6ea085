package readback

import "testing"

func TestReformatted(t *testing.T) {
	for _, c := range []struct {
		typed, held string
		want        bool
	}{
		{"5551234567", "(555) 123-4567", true},
		{"5551234567", "+1 (555) 123-4567", true},
		{"555-123-4567", "5551234567", true},
		{"4242424242424242", "4242 4242 4242 4242", true},
		{"ab1", "AB1", true},
		{"1234", "$1,234.00", true},
		{"1234.5", "1.234,50 €", true},
		{"1234", "1.234", true},
		{"31032026", "31.03.2026", true},
		{"1226", "12/26", true},
		{"word ", "word", true},
		{"", "(___) ___", true},
		{"12.50", "12.5", true}, {"5551234567", "555.123.4567", true},
		{"123456789", "12345", false},
		{"hello!", "hello", false},
		{"12.5", "125", false},
		{"-5", "5", false},
		{"5", "-5", false}, {"1234", "-$1,234", false}, {"-1,234", "1,234", false}, {"-1234", "-$1,234", true},
		{"1234", "12.34", false},
		{"a@b.test", "ab.test", false},
		{"a.b", "ab", false},
		{"new", "oldnew", false},
		{"0123", "123", false},
		{"", "old", false},
		{"100", "10", false}, {"5551234567", "(555) 123-456_", false}, {"...", "", false}, {"1,5", "15", false},
		{"+1 5551234", "+44 +1 5551234", false},
	} {
		if got := Reformatted(c.held, c.typed); got != c.want {
			t.Errorf("typed %q, held %q: got %v", c.typed, c.held, got)
		}
	}
}

func TestIndentationCounts(t *testing.T) {
	if !SameLines("a \n\n  b\n", "a\n  b") || SameLines("a\nb", "a\n  b") || SameLines("a b", "a\nb") {
		t.Error("only empty lines and the ends of lines may differ")
	}
}
