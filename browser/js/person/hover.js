// Finds the menus that show only under the pointer, which a replay has to open before it can click.

/** How far a menu may be from what has opened it, in pixels. */
const MENU_GAP = 24;

/** The control that the pointer has last entered, and the elements that were on show then.
 * @type {{el: Element, shown: WeakSet<Element>} | null} */
let hovered = null;
/** The menus that a script has shown since the latest step, each with its opener. @type {Map<Element, Element>} */
const scriptedMenus = new Map();

/** @param {Element} el @returns {boolean} */
function isFloating(el) {
  return /absolute|fixed/.test(getComputedStyle(el).position);
}

/** @param {Element} menu @param {Element} opener @returns {boolean} */
function hangsFrom(menu, opener) {
  const [a, b] = [menu.getBoundingClientRect(), opener.getBoundingClientRect()];
  const gap = Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);
  // A dialog that has opened by itself covers the control.
  return gap > -MENU_GAP && gap < MENU_GAP && !flatContains(menu, opener);
}

/** @param {PointerEvent} event @param {Element} hit */
function onPersonHover(event, hit) {
  if (event.buttons !== 0) return;
  if (hovered && !hovered.shown.has(hit)) {
    const menu = flatClosest(hit, isFloating);
    if (menu && !hovered.shown.has(menu) && hangsFrom(menu, hovered.el)) scriptedMenus.set(menu, hovered.el);
  }
  const el = flatClosest(hit, isControl) ?? (getComputedStyle(hit).cursor === 'pointer' ? hit : null);
  if (!el || el === hovered?.el || el === latestPress?.el) return;
  const shown = deepElements(document).filter((other) => other.checkVisibility({ visibilityProperty: true }));
  hovered = { el, shown: new WeakSet(shown) };
}

/** A click or a key may open a menu too. */
function forgetHovering() {
  hovered = null;
  scriptedMenus.clear();
}

/** @param {Element} el @returns {Element[]} what was hovered for a script to show el, the outermost first */
function scriptedOpenersOf(el) {
  /** @type {Element[]} */
  const openers = [];
  for (const [menu, opener] of [...scriptedMenus].reverse()) {
    if (opener.isConnected && flatContains(menu, openers[0] ?? el)) openers.unshift(opener);
  }
  return openers;
}

/** The selectors that show one element when another is hovered.
 * @param {CSSRuleList} rules @param {string[]} outer the selectors of the rule that these are nested in
 * @returns {string[]} */
function hoverSelectorsIn(rules, outer = []) {
  return [...rules].flatMap((rule) => {
    const { style, cssRules, selectorText } = /** @type {Partial<CSSStyleRule>} */ (rule);
    const own = selectorText?.split(/,(?![^(]*\))/);
    const selectors = own?.map((css) => css.replace(/(?<!\\)&/g, () => `:is(${outer.join()})`)) ?? outer;
    const shows = (style?.display && style.display !== 'none') || style?.visibility === 'visible';
    const found = shows ? selectors.filter((css) => /:hover[^\s>+~(]*[\s>]+\S/.test(css)) : [];
    return cssRules ? [...found, ...hoverSelectorsIn(cssRules, selectors)] : found;
  });
}

/** The part of a selector that names what is hovered, such as ".menu" in "ul:is(.menu:hover *)".
 * @param {string} selector @returns {string} */
function hoveredPartOf(selector) {
  const before = selector.slice(0, selector.lastIndexOf(':hover'));
  const openBrackets = [];
  for (const { 0: token, index } of before.matchAll(/\\.|[()]/g)) {
    if (token === '(') openBrackets.push(index);
    else if (token === ')') openBrackets.pop();
  }
  const part = before.slice((openBrackets.at(-1) ?? -1) + 1);
  // A bare :hover stands for any element.
  return /(^|[\s>+~,])$/.test(part) ? `${part}*` : part;
}

/** @returns {string[]} */
function hoverSelectors() {
  return [...document.styleSheets, ...document.adoptedStyleSheets].flatMap((sheet) => {
    try {
      return hoverSelectorsIn(sheet.cssRules);
    } catch {
      // Another site's sheet can't be read.
      return [];
    }
  });
}

/** What must be hovered for el to show, the outermost first. @param {Element} el @returns {Element[]} */
function hoverOpenersOf(el) {
  const selectors = hoverSelectors();
  const openers = [];
  for (let menu = /** @type {Element | null} */ (el); menu; menu = flatParent(menu)) {
    const shown = menu;
    const selector = selectors.find((css) => CSS.supports(`selector(${css})`) && matches(shown, css));
    const holder = selector && shown.parentElement?.closest(hoveredPartOf(selector));
    if (!holder) continue;
    const caption = deepElements(holder).find((at) => isControl(at) && !flatContains(shown, at) && isVisible(at));
    openers.unshift(caption ?? holder);
  }
  return openers.length ? openers : scriptedOpenersOf(el);
}
