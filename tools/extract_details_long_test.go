//go:build long

package tools_test

import "testing"

func TestLongADetailLinkMayBeARelativeOneThatStartsWithHTTP(t *testing.T) {
	c, site := fresh(t)
	site.Page("/docs/http-guide/intro", `<h1>Guide</h1>`)
	c.Go(site.Page("/docs/list", `<li>http-guide/intro<li>`+site.Page("/whole", `<h1>Whole</h1>`)+`<li>httpd`))
	c.OK("extract", args{
		"rows": "li", "fields": []args{{"name": "link"}},
		"detail": args{"link": "link", "fields": []args{{"name": "title", "selector": "h1"}}},
	}).Is("rows.0.title", "Guide").Is("rows.1.title", "Whole").Is("complete", false).Has("holds no address of a page")
}
