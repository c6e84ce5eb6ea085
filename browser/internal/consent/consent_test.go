package consent

import (
	"slices"
	"strings"
	"testing"
)

func labels(list string) []string {
	split := strings.Split(list, "|")
	for i := range split {
		split[i] = strings.TrimSpace(split[i])
	}
	return split
}

const refusals = `Reject all | ✗ Deny all cookies | I decline | Accept only necessary | Use necessary cookies only |
	Continue without accepting → | Reject non-essential | Reject all but essential | I do not agree | No, thanks |
	No, reject all | Don’t allow | Disagree and close | Essential only | Reject analytics cookies | Opt out |
	Alle ablehnen | Nur notwendige Cookies akzeptieren | Ich lehne ab | Weiter ohne Einwilligung | Nicht zustimmen |
	Tout refuser | Continuer sans accepter | Je n'accepte pas | Cookies nécessaires uniquement | Non merci |
	Rechazar todo | Solo las necesarias | No acepto | Rifiuta tutto | Continua senza accettare | Alles weigeren |
	Alleen noodzakelijke cookies | Niet akkoord | Rejeitar todos | Apenas os necessários | Odrzuć wszystkie |
	Nie zgadzam się | Tylko niezbędne | Avvisa alla | Endast nödvändiga | Jag godkänner inte | すべて拒否 | 同意しない |
	必要なクッキーのみ許可 | 同意せずに続行 | Отклонить все | Только необходимые | No |
	Continue with technically required cookies only`

const traps = `Accept all | OK | Got it! | × | Close | Continue | Allow cookies | Accept and close | I understand |
	Reject and subscribe | Reject all & pay | Refuser et s'abonner | Ablehnen und abonnieren | Rechazar y pagar |
	Reject for €3 | Continue without ads | Decline invitation | Reject order | Don't reject | No rechazar |
	Continue without rejecting | Accept necessary and analytics | Accept all necessary and optional cookies |
	Accept non-essential | Accept without marketing | No, accept all | Accept and do not ask again | Save and accept |
	Accept recommended settings | Strictly necessary cookies | Reject necessary and accept all | Save all | Thanks |
	Alle akzeptieren | Tout accepter | Aceptar y continuar | Accetta tutto | Akkoord | Zgadzam się | Godkänn alla |
	すべて許可 | 同意する | 拒否しない | Принять все | Yes please | Thank you | Not now | Ja tack | Tak`

func TestLabels(t *testing.T) {
	for _, label := range labels(refusals) {
		if !classify(label).isRefusal() {
			t.Errorf("%q is not taken for a refusal", label)
		}
	}
	for _, label := range labels(traps) {
		if c := classify(label); c.isRefusal() || c == saves || c == opensSettings {
			t.Errorf("%q would be pressed, as choice %d", label, c)
		}
	}
	for want, list := range map[choice]string{
		saves: `Save | Confirm my choices | Accept selected | Auswahl bestätigen | Enregistrer mes choix |
			Guardar preferencias | Salva le impostazioni | Zapisz ustawienia | Spara mina val | 設定を保存`,
		opensSettings: `Settings | Manage preferences | Let me choose | Cookie-Einstellungen | Personnaliser |
			Configurar | Manage consent | Instellingen | Ustawienia | Anpassa | More options`,
	} {
		for _, label := range labels(list) {
			if got := classify(label); got != want {
				t.Errorf("%q is choice %d, want %d", label, got, want)
			}
		}
	}
}

func panel(text, buttons string, switches ...Switch) Panel {
	p := Panel{Floats: true, Text: text, Switches: switches}
	for i, label := range labels(buttons) {
		p.Buttons = append(p.Buttons, Button{Node: 100 + i, Label: label})
	}
	return p
}

func TestWhatIsABanner(t *testing.T) {
	for text, want := range map[string]bool{
		"We use cookies to remember your recipes. See our terms.":                  true,
		"Diese Website verwendet Cookies.":                                         true,
		"Vi använder kakor.":                                                       true,
		"Ta strona korzysta z plików cookie.":                                      true,
		"当サイトはクッキーを使用します。":                                                         true,
		"With your consent, we and our 812 partners show personalised ads.":        true,
		"Anna invited you to the cookie tasting. Accept?":                          false,
		"Reject pull request #12, Use cookies only after consent?":                 false,
		"New order: 12 cookies. Accept it?":                                        false,
		"Use this cookie recipe?":                                                  false,
		"Accept 24 oatmeal cookies from Ben?":                                      false,
		"Our terms of service have changed, including how we use cookies.":         false,
		"This site uses cookies. Are you over 18?":                                 false,
		"Get our newsletter on privacy and tracking.":                              false,
		"I consent to the operation, and have read the clinic's privacy notice.":   false,
		"Acme wants to access your analytics. Your consent can be withdrawn.":      false,
		"Sam asks to join the Marketing analytics team, as a partner. Let him in?": false,
	} {
		if got := panel(text, "Accept | Decline").IsBanner("/"); got != want {
			t.Errorf("%q: a banner is %v, want %v", text, got, want)
		}
	}
}

func TestRejectAllAloneMakesNoBanner(t *testing.T) {
	for _, text := range []string{"Reject the pull requests that use cookies?", "Five people ask to join Analytics."} {
		if panel(text, "Reject all | Cancel").IsBanner("/") {
			t.Errorf("%q is taken for a banner", text)
		}
	}
}

func TestSavingNeedsEveryPurposeOff(t *testing.T) {
	necessary := Switch{Node: 1, Label: "Strictly necessary", On: true, Shown: true}
	for _, c := range []struct {
		name     string
		switches []Switch
		isStuck  bool
		want     string
	}{
		{"ticked", []Switch{necessary, {Node: 2, Label: "Ads", On: true, Shown: true}}, false, "Ads | Save"},
		{"not essential", []Switch{{Node: 2, Label: "Non-essential", On: true, Shown: true}}, false,
			"Non-essential | Save"},
		{"opt-out off", []Switch{{Node: 2, Label: "Do not sell", Shown: true}}, false, "Do not sell | Save"},
		{"opt-out on", []Switch{{Node: 2, Label: "Do not sell", On: true, Shown: true}}, false, "Save"},
		{"stuck", []Switch{{Node: 2, Label: "Ads", On: true, Shown: true}}, true, "Ads | Ads"},
		{"hidden", []Switch{{Node: 2, Label: "Ads", On: true}}, false, ""},
		{"locked", []Switch{{Node: 2, Label: "Ads", On: true, Shown: true, Locked: true}}, false, ""},
		{"no purposes", []Switch{necessary}, false, ""},
	} {
		p := panel("We use cookies.", "Accept all | Save", c.switches...)
		var plan Plan
		var pressed []string
		for step, reason := plan.Next(p); reason == ""; step, reason = plan.Next(p) {
			plan.Note(step)
			pressed = append(pressed, step.Label)
			at := slices.IndexFunc(p.Switches, func(s Switch) bool { return s.Node == step.Node })
			if at >= 0 && !c.isStuck {
				p.Switches[at].On = !p.Switches[at].On
			}
		}
		if got := strings.Join(pressed, " | "); got != c.want {
			t.Errorf("%s: pressed %q, want %q", c.name, got, c.want)
		}
	}
}
