package browser

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

const maxOrigins = 200

// StorageState is Playwright's storageState: cookies, and localStorage and IndexedDB by origin. It adds
// sessionStorage, which Playwright passes over.
type StorageState struct {
	Cookies []Cookie      `json:"cookies"`
	Origins []originState `json:"origins"`
	// NotCarried names what the browser had and the state lacks, or what a file has and the browser won't get.
	NotCarried []string `json:"-"`
}

type originState struct {
	Origin         string        `json:"origin"`
	LocalStorage   []storageItem `json:"localStorage"`
	IndexedDB      []database    `json:"indexedDB,omitempty"`
	SessionStorage []storageItem `json:"sessionStorage,omitempty"`
	// PrivateFiles are only counted.
	PrivateFiles []struct{} `json:"opfs,omitempty"`
}

type storageItem = struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// origin returns the state's entry for an origin, which it adds if there is none.
func (s *StorageState) origin(name string) *originState {
	at := slices.IndexFunc(s.Origins, func(o originState) bool { return o.Origin == name })
	if at < 0 {
		at = len(s.Origins)
		s.Origins = append(s.Origins, originState{Origin: name, LocalStorage: []storageItem{}})
	}
	return &s.Origins[at]
}

const (
	maxNotCarried = 50
	privateFiles  = "the files of its private file system (OPFS)"
)

func (s *StorageState) noteNotCarried(origin, what string) {
	switch {
	case len(s.NotCarried) < maxNotCarried:
		s.NotCarried = append(s.NotCarried, origin+": "+Clip(what, 400))
	case len(s.NotCarried) == maxNotCarried:
		s.NotCarried = append(s.NotCarried, "and more")
	}
}

var sameSiteSpellings = map[string]string{"": "", "strict": "Strict", "lax": "Lax", "none": "None"}

// Check tidies a state that was read from a file, and reports what is wrong with it.
func (s *StorageState) Check() error {
	if s.Cookies == nil && s.Origins == nil {
		return fault.Invalidf("it has neither cookies nor origins")
	}
	for i, c := range s.Cookies {
		if c.Domain == "" && c.URL == "" {
			return fault.Invalidf("cookie %d has neither a domain nor a url", i+1)
		}
		// The browser would silently ignore any other spelling.
		sameSite, known := sameSiteSpellings[strings.ToLower(strings.TrimSpace(c.SameSite))]
		s.Cookies[i].SameSite = sameSite
		if !known {
			return fault.Invalidf("cookie %d has the sameSite %q. Write Strict, Lax or None", i+1, c.SameSite)
		}
	}
	for _, origin := range s.Origins {
		if err := s.checkOrigin(origin); err != nil {
			return err
		}
	}
	return nil
}

func (s *StorageState) checkOrigin(origin originState) error {
	if _, err := guard.ParseURL(origin.Origin); err != nil {
		return fault.Invalidf("one of its origins is not valid: %w", err)
	}
	for i := range origin.IndexedDB {
		db := &origin.IndexedDB[i]
		if err := db.check(); err != nil {
			return err
		}
		if count := db.dropKeyless(); count > 0 {
			s.noteNotCarried(origin.Origin,
				fmt.Sprintf("of the IndexedDB database %.100q, the records that have no key (%d)", db.Name, count))
		}
	}
	if len(origin.PrivateFiles) > 0 {
		s.noteNotCarried(origin.Origin, privateFiles)
	}
	return nil
}

// noteOriginLocked remembers where there may be storage.
func (in *instance) noteOriginLocked(address string) {
	if origin := webOrigin(address); origin != "" && !slices.Contains(in.origins, origin) {
		in.forgotOrigins = len(in.origins) == maxOrigins
		in.origins = bounded(in.origins, maxOrigins, origin)
	}
}

// emptyStateLocked returns a state with an empty entry for each origin whose storage can be saved.
func (in *instance) emptyStateLocked() StorageState {
	state := StorageState{Origins: []originState{}}
	for _, origin := range in.reachableOriginsLocked() {
		state.Origins = append(state.Origins, originState{Origin: origin})
	}
	if in.forgotOrigins {
		state.noteNotCarried("earlier sites",
			fmt.Sprintf("their localStorage and IndexedDB, as only the latest %d sites are remembered", maxOrigins))
	}
	return state
}

// webOrigin returns the origin of an http or https address as the browser writes it, and "" for any other.
func webOrigin(address string) string {
	scheme, _, _ := strings.Cut(address, ":")
	if !strings.HasPrefix(scheme, "http") {
		return ""
	}
	return scheme + "://" + hostOf(address)
}
