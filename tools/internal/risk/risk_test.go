package risk

import (
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

func TestNamesAreJudged(t *testing.T) {
	button := func(name string) browser.Press { return browser.Press{Role: "button", Name: name} }
	link := func(name string) browser.Press { return browser.Press{Role: "link", Name: name, Navigates: true} }
	dialog := func(text string) browser.Press { return browser.Press{Role: "dialog", Prompt: text} }
	icon := func(class string) browser.Press { return browser.Press{Role: "button", Icons: []string{class}} }
	okUnder := func(text string) browser.Press { return browser.Press{Role: "button", Name: "OK", Prompt: text} }
	submitTo := func(to string) browser.Press { return browser.Press{Role: "button", Name: "Submit", Action: to} }
	for _, c := range []struct {
		press           func(string) browser.Press
		risky, harmless string
	}{
		{
			button,
			"Pay $42.00|Place your order|DELETE|Yes, delete it|Permanently delete|Save & publish|Send|Post|🗑|" +
				"Transfer funds|Confirm payment|Submit order|Cancel subscription|Konto löschen|Jetzt kaufen|" +
				"Supprimer|Enviar mensaje|Удалить|削除|立即支付|삭제|I understand, delete this repository",
			"Search|Add to cart|Remove filter|Remove from cart|Send me nothing|Don't send|Cancel|Save|Sent|Sign in|" +
				"Payment methods|Order history|Order by price|Deleted items|Filter entfernen|Nicht senden|支付方式|" +
				"PayPal|Sender|Next|OK|Confirm email|Continue to payment|",
		},
		{link, "Delete|Delete account|Buy now", "Payment methods|Sent|Transfer|Order 1042|How to delete a file|" +
			"Pay rises for nurses are agreed at last"},
		{dialog, "Delete this?|This cannot be undone. Go on?|Wirklich löschen?", "Show the tour?|Remove this filter?"},
		{icon, "fa-trash-can|DeleteIcon|bi-send", "fa-search|filter-remove|binoculars"},
		{okUnder, "Delete 3 files?", "Your settings were saved."},
		{submitTo, "/users/7/delete?x=1", "/search|/delete/preview|"},
	} {
		for want, names := range map[bool]string{true: c.risky, false: c.harmless} {
			for name := range strings.SplitSeq(names, "|") {
				if IsRisky(c.press(name)) != want {
					t.Errorf("%+v: want risky to be %v", c.press(name), want)
				}
			}
		}
	}
}
