// Describes what may be a consent banner. Go judges the words and chooses what to press.

const CONSENT_SWITCH = 'input[type=checkbox], input[type=radio], [role=switch], [role=checkbox], [role=radio]';
const CONSENT_FIELD = 'textarea, input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=search])';
const MAX_CONSENT_PANELS = 8;
/** A list of vendors has a thousand or more. A panel with more than this counts as unreadable. */
const MAX_CONSENT_CHOICES = 2000;

/** The panels that have been described. @type {WeakSet<Element>} */
const consentPanels = new WeakSet();
/** The latest click, which may have opened a panel on purpose. @type {{label: string, inPanel: boolean} | null} */
let consentClick = null;

/** @param {Event} event */
function noteConsentClick(event) {
  const target = innermostTarget(event);
  if (!event.isTrusted || !target) return;
  const control = flatClosest(target, isControl) ?? target;
  const inPanel = flatClosest(target, (el) => consentPanels.has(el)) !== null;
  consentClick = { label: `${printedName(control)} ${markupNames(control)}`, inPanel };
}

/** @param {Element} el @returns {string} what the page's authors call el */
function markupNames(el) {
  const attributes = ['id', 'class', 'aria-label'].map((name) => Element.prototype.getAttribute.call(el, name) ?? '');
  return clip(`${bare(el).localName} ${attributes.join(' ')}`, 300);
}

/** An app's own frame is fixed too, but lies over nothing.
 * @param {Element} el @returns {boolean} */
function isAppShell(el) {
  if (shareOfScreen(overlapOf(el.getBoundingClientRect(), screenEdges())) < BACKDROP_SHARE / 2) return false;
  return el.querySelector('main, [role=main]') !== null || flatText(bodyElement(), 1, (at) => at === el) === '';
}

/** @param {Element} from @returns {Element | null} the dialog or bar that holds from above the page */
function floatingAround(from) {
  const isLifted = (/** @type {Element} */ el) =>
    styleOf(el).position === 'absolute' && Number(styleOf(el).zIndex) > 0 && !el.closest('main, article');
  const fixed = flatClosest(from, (el) => matches(el, DIALOG) || styleOf(el).position === 'fixed');
  if (fixed && (matches(fixed, DIALOG) || !memoized(isAppShell, fixed))) return fixed;
  const lifted = flatClosest(from, isLifted);
  return lifted && !memoized(isAppShell, lifted) ? lifted : null;
}

/** @param {Element} from @returns {Element | null} a bar with buttons in the page's flow, outside its content */
function barAround(from) {
  if (flatClosest(from, (el) => matches(el, 'main, article, [role=main]'))) return null;
  const bar = flatClosest(from, (el) => memoized(holdsButton, el));
  return bar && !memoized(holdsContent, bar) ? bar : null;
}

/** @param {Element} el @returns {boolean} */
function holdsButton(el) {
  return deepElements(el).some((inner) => roleOf(inner) === 'button');
}

/** @param {Element} el @returns {boolean} */
function holdsContent(el) {
  return matches(el, 'body, html') || el.querySelector('h1, main, article') !== null;
}

/** @param {RegExp} topic @returns {Element[]} the elements whose own text is on the topic */
function topicHolders(topic) {
  const roots = [bodyElement(), ...deepElements(document).flatMap((el) => el.shadowRoot ?? [])];
  const holders = new Set();
  for (const root of roots.filter((at) => topic.test(at.textContent ?? ''))) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      if (topic.test(walker.currentNode.nodeValue ?? '')) holders.add(flatParent(walker.currentNode));
    }
  }
  return [...holders].filter((el) => el && !UNRENDERED.has(el.localName));
}

/** @param {Element} el @returns {boolean} */
function isOnShow(el) {
  const boxed = flatClosest(el, (at) => styleOf(at).display !== 'contents');
  return boxed !== null && boxed.checkVisibility(DRAWN) && boxOf(el) !== null;
}

/** @param {Element} el @returns {Element[]} all under el in the flat tree, hidden or not */
function flatDescendants(el) {
  return flatChildren(el).flatMap((child) => (child instanceof Element ? [child, ...flatDescendants(child)] : []));
}

/** What a person reads on a button counts for more than what its markup says.
 * @param {Element} el */
function describeConsentButton(el) {
  const text = squeeze(flatText(el, 120));
  const href = el instanceof HTMLAnchorElement && /^https?:/.test(el.href) ? el.href : '';
  const leaves = href !== '' && !/^(#|$)/.test(el.getAttribute('href') ?? '') && roleOf(el) !== 'button';
  return {
    node: numberOf(el),
    label: clip(/\p{L}{2}/u.test(text) ? text : printedName(el) || text, 120),
    href: leaves ? href : '',
    unfolds: roleOf(el) === 'tab' || expandedState(el) !== null,
    chosen: el.ariaPressed === 'true',
  };
}

/** @param {Element} el a hidden switch @param {Element[]} buttons @returns {Element | undefined} what would show it */
function switchOpener(el, buttons) {
  const opens = (/** @type {Element} */ button) =>
    button.localName === 'summary' ? [flatParent(button) ?? button] : referencedBy(button, 'aria-controls');
  return buttons.find((button) => !expandedState(button) && opens(button).some((part) => flatContains(part, el)));
}

/** @param {Element} el @param {Element[]} buttons */
function describeConsentSwitch(el, buttons) {
  const isShown = isVisible(standIn(el));
  const opener = isShown ? undefined : switchOpener(el, buttons);
  const row = flatClosest(el, (at) => /\p{L}/u.test(at.textContent ?? ''));
  const name = nameOf(el) || (row && (flatText(row, 80).split('\n')[0] || row.textContent));
  return {
    node: numberOf(el),
    label: clip(squeeze(name), 80),
    on: checkedState(el) === true || isMixed(el),
    radio: roleOf(el) === 'radio',
    locked: isDisabled(el),
    shown: isShown,
    opener: opener ? numberOf(opener) : 0,
  };
}

/** Whether el looks like a choice whose state can't be read.
 * @param {Element} el @param {Element[]} switches @returns {boolean} */
function isUnreadableSwitch(el, switches) {
  if (matches(el, 'select, input[type=range]')) return isOnShow(el) && !/lang/i.test(markupNames(el));
  if (!/switch|toggle/i.test(el.getAttribute('class') ?? '') || expandedState(el) !== null) return false;
  const row = flatParent(flatClosest(el, (at) => at.localName === 'label') ?? el) ?? el;
  return isOnShow(el) && isListed(el) && !switches.some((known) => flatContains(row, known));
}

/** @param {Element} panel @param {boolean} floats */
function describeConsentPanel(panel, floats) {
  consentPanels.add(panel);
  const all = flatDescendants(panel);
  const allSwitches = all.filter((el) => matches(el, CONSENT_SWITCH));
  const switches = allSwitches.slice(0, MAX_CONSENT_CHOICES);
  const isButton = (/** @type {Element} */ el) =>
    el !== panel && !matches(el, `${CONSENT_SWITCH}, label, iframe`) && isOnShow(el) && !isDisabled(el);
  const buttons = [...controlsUnder([panel])].filter(isButton).slice(0, 200);
  const isInSentence = (/** @type {Element} */ el) =>
    el.localName === 'a' && flatChildren(flatParent(el) ?? el).some((at) => at instanceof Text && squeeze(at.data));
  const isLabel = (/** @type {Element} */ el) => isControl(el) && !isInSentence(el);
  // A purpose may be allowed in a section that is folded away.
  const hiddenChoices = all.filter((el) => el.ariaPressed === 'true' && !buttons.includes(el));
  const hasTooMany = Math.max(allSwitches.length, hiddenChoices.length) > MAX_CONSENT_CHOICES;
  const outer = flatParent(panel);
  return {
    node: numberOf(panel),
    floats,
    text: clip(flatText(panel, 3000, isLabel), 3000),
    names: `${markupNames(panel)} ${outer && outer !== bodyElement() ? markupNames(outer) : ''}`,
    hasField: all.some((el) => matches(el, CONSENT_FIELD) && isOnShow(el)),
    hasUnreadable: hasTooMany || all.some((el) => isUnreadableSwitch(el, switches)),
    buttons: [...buttons, ...hiddenChoices.slice(0, MAX_CONSENT_CHOICES)].map(describeConsentButton),
    switches: switches.map((el) => describeConsentSwitch(el, buttons)),
  };
}

/** @param {number} number an iframe @returns {'floats' | 'large' | ''} why a banner may be in it */
function consentFrameKind(number) {
  const owner = elementsByNumber.get(number)?.deref();
  const part = owner && isOnShow(owner) && overlapOf(owner.getBoundingClientRect(), screenEdges());
  if (!part || part.right - part.left < 100 || part.bottom - part.top < 20) return '';
  if (floatingAround(owner)) return 'floats';
  return shareOfScreen(part) > 0.3 ? 'large' : '';
}

/** The elements that noteHollowHosts has named. @type {WeakSet<Element>} */
const hollowHosts = new WeakSet();

/** A banner in a closed root leaves its host with no size, but the pointer would still land on the host.
 * @returns {boolean} whether there are new hosts for Go to look into */
function noteHollowHosts() {
  const steps = [0.04, 0.2, 0.5, 0.8, 0.96];
  const hits = steps.flatMap((across) =>
    [...steps, 0.01, 0.9, 0.99].map((down) => elementUnder({ x: innerWidth * across, y: innerHeight * down })),
  );
  let isNews = false;
  for (const hit of hits) {
    if (!hit || hit.shadowRoot || hollowHosts.has(hit) || boxOf(hit)) continue;
    hollowHosts.add(hit);
    provenHosts.add(hit);
    isNews = true;
  }
  return isNews;
}

/** @param {string} pattern the words of the topic @param {boolean} frameFloats whether this frame lies over its page
 * @param {number[]} owners the iframes of its child frames */
function surveyConsent(pattern, frameFloats, owners) {
  addEventListener('click', noteConsentClick, true);
  const topic = new RegExp(pattern, 'i');
  return withMemo(() => {
    /** Whether each panel floats. @type {Map<Element, boolean>} */
    const panels = new Map();
    for (const holder of topicHolders(topic).filter(isOnShow)) {
      const floating = frameFloats ? bodyElement() : floatingAround(holder);
      const panel = floating ?? barAround(holder);
      // A banner may leave by sliding off the screen.
      const box = floating && !frameFloats ? (boxOf(floating) ?? boxOf(holder)) : null;
      if (panel && (!box || inViewport(box))) panels.set(panel, floating !== null);
    }
    const likeliest = [...panels].sort((a, b) => Number(b[1]) - Number(a[1])).slice(0, MAX_CONSENT_PANELS);
    const heading = [...document.querySelectorAll('h1')].find((el) => !floatingAround(el));
    const focus = focusedElement();
    return {
      panels: likeliest.map(([panel, floats]) => describeConsentPanel(panel, floats)),
      frames: owners.map(consentFrameKind),
      subject: clip(`${location.pathname} ${document.title} ${heading?.textContent ?? ''}`, 1000),
      hasNewHosts: noteHollowHosts(),
      click: consentClick,
      focus: focus && focus !== bodyElement() ? numberOf(focus) : 0,
    };
  });
}

/** @returns {boolean} whether a script or some hidden markup suggests that a banner is yet to come */
function expectsConsent() {
  const sign = /consent|cookies|cookie.?(banner|bar|bot|law|notice)|didomi|klaro|orejime|tarteaucitron|usercentrics/i;
  const isInHiddenPanel = (/** @type {Element} */ el) => !isOnShow(el) && (el.closest('dialog') ?? floatingAround(el));
  return (
    [...document.scripts].some((script) => sign.test(script.src || script.text)) ||
    withMemo(() => topicHolders(/cookie/i).some(isInHiddenPanel))
  );
}

/** Forgets our own clicks, and gives the focus back to the element that they took it from.
 * @param {number} focus */
function endConsent(focus) {
  consentClick = null;
  const el = elementsByNumber.get(focus)?.deref();
  if (el instanceof HTMLElement && !flatClosest(el, (at) => consentPanels.has(at))) el.focus({ preventScroll: true });
}
