package launch

import (
	"os"
	"testing"
)

func TestOnlyALaunchThatTouchesNothingIsUnobtrusive(t *testing.T) {
	t.Setenv("CHROMIUMFISH_CACHE_DIR", t.TempDir())
	for name, test := range map[string]struct {
		change func(*Options)
		want   bool
	}{
		"a named browser":   {func(*Options) {}, true},
		"a named zone":      {func(o *Options) { o.Timezone = "Europe/Oslo" }, true},
		"a download":        {func(o *Options) { o.Path = "" }, false},
		"a missing browser": {func(o *Options) { o.Path += "-missing" }, false},
		"a zone's lookup":   {func(o *Options) { o.Timezone = "auto" }, false},
		"a locale's lookup": {func(o *Options) { o.Persona.Locale = "auto" }, false},
		"a kept profile":    {func(o *Options) { o.ProfileDir = t.TempDir() }, false},
		"a window":          {func(o *Options) { o.Persona.Headed = true }, false},
	} {
		options := &Options{Path: os.Args[0]}
		test.change(options)
		if got := NewStarter(options).Plan().Unobtrusive; got != test.want {
			t.Errorf("with %s, Unobtrusive is %v", name, got)
		}
	}
}
