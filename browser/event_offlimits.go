package browser

// isOffLimits says whether a paused request is for the server's own site, or has been answered by it.
func (in *instance) isOffLimits(e pausedRequest) bool {
	site := in.config.OffLimits
	return site != nil && (site.covers(e.Request.URL) || e.responseHeader(site.Header) != "")
}

// stopOffLimitsLocked aborts such a request, and reports it without its address. f may be nil.
func (in *instance) stopOffLimitsLocked(f *frame, e pausedRequest) {
	in.abort(e)
	if f == nil || f.parent != nil || e.ResourceType != "Document" {
		return
	}
	if a := f.page.cancelNavigationLocked(); a != nil {
		a.blocked = addHost(a.blocked, offLimitsHost)
	} else if !f.page.background {
		in.b.notifyLocked("A navigation to the server's own page was blocked.")
	}
}
