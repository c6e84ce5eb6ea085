package consent

import (
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// sense is a set of the meanings that words have on a button.
type sense uint32

const (
	unknown sense = 1 << iota
	filler
	refuse
	accept
	acknowledge
	not
	without
	only
	necessary
	optional
	purpose
	all
	cookie
	thanks
	// answersNo is a "No," at the start, which negates nothing after it.
	answersNo
	use
	save
	selection
	settings
	manage
)

func (s sense) has(wanted sense) bool { return s&wanted != 0 }

// within says whether s has no meaning but the allowed ones.
func (s sense) within(allowed sense) bool { return s&^(allowed|filler) == 0 }

// wordLists holds the words of each meaning as fold leaves them. A star stands for any ending.
func wordLists() map[sense]string {
	return map[sense]string{
		refuse: `reject* declin* deny refus* disagree disallow disable block object optout ablehn* lehne* verweiger*
			verbiet* widersprech* rejet* interdire rechaz* deneg* denieg* rifiut* nega nego blocca weiger* afwijz*
			recus* rejeit* negar proib* odrzu* odmow* odmaw* zablokuj avvis* avboj* neka* afvis* avsla* hylkaa kieltayd*
			odmit* descart* wijs отклон* отказ* запрет* 拒否 拒绝 辞退`,
		accept: `accept* allow* agree* consent* enable akzeptier* zustimm* stimme erlaub* zulass* annehm* einverstanden
			einwillig* autoris* acept* permit* accett* acconsent* akkoord toestaan toestemming aceit* concord* akcept*
			zaakcept* zezw* zgadzam zgod* godkann* tillat* tillad* godta hyvaksy* salli prijm* прин* соглас* разреш*
			позвол* активир* acuerdo 同意 許可 受け入れ 承諾 接受`,
		acknowledge: `ok okay got understand understood yes ja oui si sim tak да verstanden compris entendido rozumiem`,
		not:         `no not dont non nicht nein kein* ne pas nee niet geen nao nie nej inte ikke ei не нет しない しません 不`,
		without:     `without ohne sans sin senza zonder sem bez utan uden uten без せずに`,
		only: `only just nur seul* uniquement que solo solamente soltanto alleen enkel apenas somente so tylko wylacznie
			endast bara enbart kun bare vain pouze только のみ だけ 仅`,
		necessary: `necess* essenti* required mandatory technical* notwendig* erforderlich* essenziell* technisch*
			indispensable* obligatoire* requis necesari* esencial* imprescindible* tecnic* essenzial* noodzakelijk*
			functionele essencia* niezbedn* wymagan* konieczn* nodvandig* nødvendig* valttamat* nezbytn* необходим*
			обязательн* 必要 必須`,
		optional: `optional* optionnel* opcion* opzional* optionele opcjonaln* additional nonessential unnecessary
			facultati* zusatzlich* valfria необязательн*`,
		purpose: `analy* anali* marketing* advert* ads tracking statisti* targeting personalised personalized werbung
			publici* pubblicit* reklam*`,
		all: `all everything alle* allem tout tous toutes todo* toda* tutt* tudo wszystk* alla allt kaikki vse все всё
			すべて 全て 全部`,
		cookie: `cookie* kakor kakorna ciasteczk* evastee* куки* クッキー`,
		thanks: `thanks thank danke merci gracias grazie bedankt dank obrigad* dziekuje tack спасибо`,
		use: `use using continue proceed verwend* nutz* weiter fortfahren utilis* continu* poursuivre usar usa utiliz*
			prosegui gebruik* doorgaan verder ga uzy* kontynuuj anvand* fortsatt использ* продолж* 使用 続行 続ける`,
		save: `save confirm submit apply speicher* bestatig* ubernehm* enregistr* sauvegard* valider confirm* guardar
			salva* conferm* opslaan bewaar bewaren bevestig* zapisz potwierd* zatwierdz spara bekrafta gem lagre
			tallenna сохран* подтверд* 保存 確定`,
		selection: `selected selection* choice* auswahl ausgewahlte* choix seleccion* selezion* scelt* selectie
			geselecteerde keuze* selec* escolha* wybran* wybor* val valda urval выбор выбранн* 選択`,
		settings: `setting* preferen* option options einstellung* praferenz* optionen parametres reglages ajustes
			opciones impostazioni opzioni instellingen voorkeuren definicoes configurac* opcoes ustawienia
			installningar indstillinger asetukset настроики настроек 設定 cookieeinstellungen cookieinstellingen`,
		manage: `manage* customi* personali* configur* choose adjust change more purposes details anpass* verwalt*
			konfigurier* individuell* mehr wahlen personnalis* gerer parametrer choisir gestion* elegir gestisci scegli*
			aanpassen beheren beheer kiezen gerir gerenciar dostosuj zarzadzaj hantera настроить
			персонализировать 管理 カスタマイズ`,
		filler: `i me my we the a of and to with it this that thats is do you let please close exit strictly but except
			current show view ich meine die das ist und mit zu ab schliessen schließen unbedingt aktuelle je j l d le la
			les mes et avec de des fermer strictement el los las mis y con cerrar estrictamente il gli e mie miei chiudi
			strettamente ik mijn het en met sluiten strikt o os as eu minhas com fechar estritamente na sie moje z pliki
			plikow zamknij jag mina och med stang я и с фаилы закрыть を に する します な の 閉じる lassen mich
			laissez moi quiero dejame lasciami fammi laat mij deixe pozwol mi lat mig af for now
			third party ones`,
	}
}

// vocabulary looks up words.
type vocabulary struct {
	whole, stems map[string]sense
	// unspaced holds the words of scripts that leave no gaps between them.
	unspaced []string
}

var words = sync.OnceValue(func() vocabulary {
	v := vocabulary{whole: map[string]sense{}, stems: map[string]sense{}}
	for meaning, list := range wordLists() {
		for word := range strings.FieldsSeq(fold(list)) {
			if stem, isStem := strings.CutSuffix(word, "*"); isStem {
				v.stems[stem] = meaning
			} else {
				v.whole[word] = meaning
			}
			if isUnspaced([]rune(word)[0]) {
				v.unspaced = append(v.unspaced, word)
			}
		}
	}
	return v
})

func isUnspaced(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

// senseOf prefers a whole word, and then the longest stem.
func (v vocabulary) senseOf(word string) sense {
	if meaning, ok := v.whole[word]; ok {
		return meaning
	}
	for end := len(word); end > 0; end-- {
		if meaning, ok := v.stems[word[:end]]; ok {
			return meaning
		}
	}
	return unknown
}

// firstWord returns the word that text starts with, or "" if it starts with no letter or digit.
func (v vocabulary) firstWord(text string) string {
	longest := ""
	for _, word := range v.unspaced {
		if len(word) > len(longest) && strings.HasPrefix(text, word) {
			longest = word
		}
	}
	if longest != "" {
		return longest
	}
	for i, r := range text {
		if !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Sc) || (i > 0 && isUnspaced(r)) {
			return text[:i]
		}
	}
	return text
}

// fold takes away case and accents.
func fold(text string) string {
	plain := transform.Chain(norm.NFKD, runes.Remove(runes.In(unicode.Mn)))
	folded, _, _ := transform.String(plain, strings.ToLower(text))
	return folded
}
