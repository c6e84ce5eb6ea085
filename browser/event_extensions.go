package browser

import "strings"

const extensionScheme = "chrome-extension://"

// noteExtensionWorkerLocked remembers the session of a new target, if that is an extension's service worker.
func (in *instance) noteExtensionWorkerLocked(e attachedEvent) {
	if e.TargetInfo.Type == "service_worker" && strings.HasPrefix(e.TargetInfo.URL, extensionScheme) {
		in.extensionWorkers[hostOf(e.TargetInfo.URL)] = e.SessionID
	}
}

// hideIfExtensionLocked unlists a tab that an extension has opened for a page of its own, such as a greeting.
func (p *Page) hideIfExtensionLocked(address string) {
	if !strings.HasPrefix(address, extensionScheme) || p == p.in.current {
		return
	}
	p.id = ""
	p.background = true
}
