package consent

import (
	"regexp"
	"slices"
	"sync"
)

// Topic is a pattern for the page script. A panel with no text that matches is no banner.
const Topic = `cookie|kakor|ciastecz|eväste|informasjonskaps|куки|クッキー|consent|privac|tracking|tracker|traceur|` +
	`zustimmung|einwilligung|datenschutz|confiden[tc]iali|vie privée|consenso|toestemming|zgod|prywatno|samtyck|` +
	`integritet|соглас|同意|personal data|partner|legitim|analy|marketing|necess`

// These patterns are for folded text.
const (
	cookies = `(cookie|kakor|ciastecz|evaste|informasjonskaps|куки|クッキー|traceurs|trackers)`
	// verbs say what a site does with cookies. looseVerbs also fit the kind that is eaten, and count only near
	// webWords.
	verbs = `(\bus(e|es|ed|ing|a|an|amos|iamo)\b|\bsets?\b|\bstor(e|es|ed|ing)\b|verwend|nutz|setz|einsatz|utili|` +
		`depos|gebruik|plaats|uzyw|korzyst|stosuj|anvand|bruge|bruke|kayt|pouziv|использ|使用|利用|consent|analy|` +
		`settings|preferen|einstellung)`
	looseVerbs = `(\bplac|accept|allow|agree|akzept|erlaub|acept|accett|aceit|help|improve|enhance)`
	webWords   = `site|seite|sitio|\bsito|web|brows|experience|privac|policy|tracking|essential|necess|optional|` +
		`(accept|allow) (all |our |some )?cookies|cookies (akzept|erlaub)`
	consentWords = `consent|consenso|zustimm|einwillig|toestemming|zgod|samtyck|соглас|同意|privac|datenschutz|` +
		`confiden[tc]iali|vie privee|prywatno|integritet`
	trackingWords = `tracking|analytics|personali[sz]ed (ads|advert|content)|advertising|our \d* ?partners|` +
		`legitimate interest|information on a device|personalisierte|unsere \d* ?partner|publicit|pubblicit|` +
		`nos \d* ?partenaires|advertenties|reklam`
	// otherSubjects are what dialogs that only look like a banner are about.
	otherSubjects = `recipe|rezept|recette|receta|ricetta|chocolate|\bbak(e|ing)|dough|invit|einlad|pull request|` +
		`merge request|#\d|(this|your|the|new) order|order (of|for|from)|bestellung|commande\b|pedido|newsletter|` +
		`\bterms\b|nutzungsbedingungen|\bagb\b|conditions (generales|d.utilisation)|terminos|termini|termos|` +
		`voorwaarden|regulamin|villkor|利用規約|wants (to )?access|` + ages
	ages = `\b(18|21) ?(\+|years|or (older|over)|jahre|ans|anos|anni|jaar|lat)|(over|least|uber|under) (18|21)|` +
		`(legal|drinking|your) age|age verif`
)

type patterns struct {
	usage, looseUsage, web, consent, tracking, other, age *regexp.Regexp
	named, ownPage, payment, interest, optOut             *regexp.Regexp
}

var known = sync.OnceValue(func() patterns {
	const gap = `[^.!?\n]{0,90}?`
	return patterns{
		usage:      regexp.MustCompile(fold(verbs + gap + cookies + `( recipe)?|` + cookies + gap + verbs)),
		looseUsage: regexp.MustCompile(fold(looseVerbs + gap + cookies + `|` + cookies + gap + looseVerbs)),
		web:        regexp.MustCompile(webWords),
		consent:    regexp.MustCompile(consentWords),
		tracking:   regexp.MustCompile(trackingWords),
		other:      regexp.MustCompile(otherSubjects),
		age:        regexp.MustCompile(ages),
		named:      regexp.MustCompile(`cookie.?(banner|bar|notice|consent|modal|law)|gdpr|\bcmp|orejime`),
		ownPage:    regexp.MustCompile(fold(cookies + `|consent|privac|gdpr|dsgvo|rgpd|datenschutz|confidentialit`)),
		payment:    regexp.MustCompile(`subscri|abonn|\babo\b|suscri|abbona|checkout|\bpay|pricing`),
		interest:   regexp.MustCompile(`legitim|legittim|berechtigte|gerechtvaardigd|uzasadnion|berattigat`),
		optOut:     regexp.MustCompile(`^(do not|don.t) `),
	}
})

// NamesTopic says whether a label, a title or an address is about cookies or privacy.
func NamesTopic(text string) bool { return known().ownPage.MatchString(fold(text)) }

// MayOpenPanel says whether a click on that label is likely to bring up cookie settings, or a question whether to
// reject something else.
func MayOpenPanel(label string) bool { return NamesTopic(label) || union(sensesOf(label)).has(refuse) }

// IsBanner says whether a panel asks for consent to tracking. subject is the page's path, title and heading.
func (p Panel) IsBanner(subject string) bool {
	isNamed := known().named.MatchString(fold(p.Names))
	isOwnPage := NamesTopic(subject)
	switch {
	case p.HasField:
		return false
	case p.ShowsSwitches() && (isOwnPage || !p.Floats):
		// These are the site's own settings.
		return false
	case !p.Floats && !isNamed && (isOwnPage || !p.offers(accepts)):
		return false
	}
	return p.speaksOfTracking(isNamed)
}

func (p Panel) speaksOfTracking(isNamed bool) bool {
	k := known()
	text := fold(p.Text)
	hasSpecificButton := slices.ContainsFunc(p.Buttons, func(b Button) bool { return isSpecific(b.Label) })
	otherAt := k.other.FindStringIndex(text)
	usageAt := k.usage.FindStringIndex(text)
	if usageAt == nil && (isNamed || k.web.MatchString(text)) {
		usageAt = k.looseUsage.FindStringIndex(text)
	}
	if usageAt != nil {
		comesFirst := otherAt == nil || usageAt[1] <= otherAt[0]
		isTypical := hasSpecificButton && (p.offers(accepts) || p.offers(acknowledges) || p.offers(opensSettings))
		return isTypical || ((comesFirst || isNamed) && !k.age.MatchString(text))
	}
	if otherAt != nil || (!p.Asks() && !isNamed) {
		return false
	}
	asksConsent := k.consent.MatchString(text)
	namesTracking := k.tracking.MatchString(text)
	if isNamed {
		return asksConsent || namesTracking || hasSpecificButton || NamesTopic(text)
	}
	return (asksConsent && namesTracking) || (hasSpecificButton && NamesTopic(text))
}

// IsLayer says whether a panel that came after a press on a banner is more of that banner.
func (p Panel) IsLayer() bool {
	return p.Floats && (p.ShowsSwitches() || !p.HasField && !known().other.MatchString(fold(p.Text)))
}
