//go:build long

package tools_test

import "testing"

func TestLongScrollClaimsNoDistanceOverANestedDocument(t *testing.T) {
	c, site := fresh(t)
	site.Page("/tall", `<body style="height:5000px" onscroll="onscroll = null; tell('scrolled')">`)
	const size = ` type=text/html style="width:95vw;height:95vh">`
	for i, html := range []string{
		`<frameset cols="*"><frame src=/tall></frameset>`, `<object data=/tall` + size, `<embed src=/tall` + size,
	} {
		c.Go(site.Page("/", html))
		c.OK("scroll", args{"deltaY": 300}).Lacks(`"scrolled":`)
		site.Told(i + 1)
	}
}
