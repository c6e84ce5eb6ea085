// The control that leads to a proposed list's next page.

/** @param {string} label @returns {boolean} */
function saysNext(label) {
  const words = label.replace(/[^\p{L}\s]/gu, '').trim();
  const english = /^((go to )?(the )?next( page| results)?|older( posts| entries)?|((load|show) )?more( \p{L}+)?)$/iu;
  const european = /^(weiter|nächste( seite)?|(page )?suivante?|(página )?siguiente|successiv[ao]|avanti|volgende)$/i;
  const others =
    /^(próxim[ao]( página)?|następna|nästa|neste|næste|další|далее|следующая|次へ|次のページ|下一页|다음)$/i;
  return [english, european, others].some((pattern) => pattern.test(words));
}

/** Selectors for a control, and how sure it is to lead to the next page: 0 if nothing says so.
 * @param {Element} el @returns {{sureness: number, selectors: string[]}} */
function judgeNextControl(el) {
  const tag = tagCss(el);
  const parent = composedParent(el) ?? el;
  const namesNext = (/** @type {Hook} */ hook) => /(^|[^a-z])next|Next|more-?link|load-?more/.test(hook.words);
  const byRel = matches(el, '[rel~=next]') ? [`${tag}[rel~="next"]`] : [];
  const byHook = [
    ...hooksOf(el).flatMap((hook) => (namesNext(hook) ? tag + hook.css : [])),
    ...hooksOf(parent).flatMap((hook) => (namesNext(hook) ? `${hook.css} > ${tag}` : [])),
    ...(el.getAttribute('id') === 'next' ? ['#next'] : []),
  ];
  const byLabel = ['aria-label', 'title'].flatMap((attribute) => {
    const label = el.getAttribute(attribute) ?? '';
    return saysNext(label) && !/\d/.test(label) ? `${tag}[${attribute}=${JSON.stringify(label)}]` : [];
  });
  const name = nameOf(el);
  const isArrow = /^[›>→❯»]$/.test(name);
  // A name in quotes would also match a part of a row's title, once the last page has no such control.
  const exact = name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replaceAll('>', '\\x3e');
  const isNamed = (saysNext(name) || isArrow) && roleOf(el) !== '';
  const byName = isNamed ? [`role=${roleOf(el)}[name=/^${exact.replace(/\d+/g, '\\d+')}$/]`] : [];
  // "Show more" may as well unfold a text or a filter.
  const isVague = /^(show )?more\b/i.test(name) || isArrow;
  let sureness = 0;
  if (byName.length) sureness = name === '»' ? 1 : 2;
  if (byHook.length || byLabel.length || (byName.length && !isVague)) sureness = 3;
  if (byRel.length) sureness = 4;
  return { sureness, selectors: [...byRel, ...byHook, ...byLabel, ...byName] };
}

/** For pages that are only numbered: a selector for the link after the current number, or ''.
 * @returns {string} */
function nextByNumber() {
  const marks = ['[aria-current="page"]', '.this-page', '.current', '.active', '.selected', 'strong', 'b', 'span'];
  for (const mark of marks) {
    for (const css of [`${mark} + a`, `${mark} + li > a`, `li:has(> ${mark}) + li > a`]) {
      for (const link of document.querySelectorAll(css)) {
        const item = css.endsWith('> a') ? link.parentElement : link;
        const current = squeeze(item?.previousElementSibling?.textContent);
        if (!/^\d+$/.test(current) || squeeze(link.textContent) !== String(Number(current) + 1)) continue;
        const scopes = ancestorsOf(link).flatMap((outer) =>
          ownSelectors(outer).filter((own) => /[#.[]|^nav/.test(own)),
        );
        const scoped = [...scopes.map((scope) => `${scope} ${css}`), css];
        return scoped.find((candidate) => document.querySelector(candidate) === link) ?? '';
      }
    }
  }
  return '';
}

/** @param {Element[]} rows @returns {string} a selector for the next control, or '' */
function proposeNext(rows) {
  const inRows = new Set(rows);
  const around = ancestorsOf(rows[0]);
  const belongsElsewhere = (/** @type {Element} */ at) =>
    inRows.has(at) ||
    (!around.includes(at) && /carousel|slider|slick|swiper|gallery|calendar/i.test(at.getAttribute('class') ?? ''));
  const isSidePanel = (/** @type {Element} */ at) =>
    !around.includes(at) &&
    matches(at, 'aside, [role=complementary], [class*=sidebar i], [class*=filter i], [class*=facet i]');
  const extendsSidePanel = (/** @type {Element} */ el) => /\bmore\b/i.test(nameOf(el)) && flatClosest(el, isSidePanel);
  const distanceOf = (/** @type {Element} */ el) => around.findIndex((outer) => flatContains(outer, el));
  const controls = deepElements(document)
    .filter((el) => matches(el, 'a, button, [role=button], [role=link]') && isVisible(el))
    .map((el) => ({ el, ...judgeNextControl(el) }))
    .filter(({ el, sureness }) => sureness > 0 && !flatClosest(el, belongsElsewhere) && !extendsSidePanel(el))
    .filter(
      ({ el, sureness }) => sureness > 2 || rows[0].compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING,
    )
    .sort((a, b) => b.sureness - a.sureness || distanceOf(a.el) - distanceOf(b.el));
  const [best] = controls;
  const numbered = best?.sureness > 2 ? '' : nextByNumber();
  if (!best || numbered) return numbered;

  // A list may have the same control above and below it.
  const isSame = (/** @type {Element} */ el) =>
    el === best.el || (el.hasAttribute('href') && el.getAttribute('href') === best.el.getAttribute('href'));
  const isExact = (/** @type {string} */ selector, /** @type {ParentNode} */ scope) => {
    const found = selector.startsWith('role=')
      ? deepElements(scope).filter((el) => el.localName === best.el.localName && nameOf(el) === nameOf(best.el))
      : [...scope.querySelectorAll(selector)];
    return found.filter(isVisible).every(isSame);
  };
  const plain = best.selectors.find((selector) => isExact(selector, document));
  if (plain) return plain;
  for (const outer of ancestorsOf(best.el)) {
    const scope = ownSelectors(outer).find((css) => document.querySelectorAll(css).length === 1);
    const inner = best.selectors.find((selector) => isExact(selector, outer));
    if (scope && inner) return `${scope} >> ${inner}`;
  }
  return '';
}
