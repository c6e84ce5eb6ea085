package crawl

import "errors"

// What follows serves a Fetcher that loads further pages for one URL, and must judge each as a run would.

// MayPass says whether a fetch error, or a Gate's refusal within it, is worth another attempt.
func MayPass(err error) bool {
	if refusal, refused := errors.AsType[refusalError](err); refused {
		return refusal.passing
	}
	return isTransient(err)
}

// IsSignInPage says whether a page asks for a password in place of what an address should show. With no other URL to
// compare it with, a redirect, its address or its title must say so.
func IsSignInPage(address string, p Page) bool {
	j, err := newJob(address)
	if err != nil {
		return false
	}
	suspect, is := suspectSignIn(j, p)
	return is && (suspect.named || suspect.redirected)
}
