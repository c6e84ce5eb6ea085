// The parts of a selector that are likely to outlast a site's next build.

/** A part of a selector, and the words that it gives for a field's name.
 * @typedef {{css: string, words: string}} Hook */

const HOOK_ATTRIBUTES = ['itemprop', 'data-testid', 'data-test', 'data-qa', 'data-cy', 'data-field'];

/** Whether a name was made by a build tool, or numbers one item.
 * @param {string} name @returns {boolean} */
function seemsGenerated(name) {
  if (/\d|[^\w-]|^_|^(css|sc|jsx|jss|emotion|svelte|astro|ng|tw|styled)-/.test(name)) return true;
  // Random letters change case more often than words do, and have fewer vowels.
  const isRandom = (/** @type {string} */ part) =>
    /[a-z][A-Z]{2}|[A-Z][a-z]?[A-Z][a-z]|[a-z][A-Z][a-z]?$|^[a-z][A-Z]/.test(part) || /^[^aeiouy]{5,}$/i.test(part);
  return name.split(/[-_]+/).some(isRandom);
}

/** Whether a class tells of a passing state or of looks, and not of what the element holds.
 * @param {string} name @returns {boolean} */
function isStyleClass(name) {
  const state =
    /^(is-|has-|js-|gt-|u-)|--|^(active|selected|current|disabled|open|odd|even|alt|first|last|hidden|visible)$/;
  const word = /^(ui|flex|grid|block|inline|relative|absolute|group|truncate|clearfix|border|rounded|shadow|nowrap)$/;
  const lettering = /^(uppercase|lowercase|capitalize|italic|underline|antialiased)$/;
  const prefix = /^([mp][xytblrse]?|[whd]|min|max|gap|bg|font|items|justify|align|self|float|pull|border|rounded)-/;
  const utility = /^(shadow|overflow|leading|tracking|object|cursor|whitespace|space|transition|col|inline)-/;
  const valued = /^(text|flex)-(xs|sm|base|lg|xl|left|right|center|muted|white|black|col|row|wrap|none|nowrap)$/;
  return [state, word, lettering, prefix, utility, valued].some((pattern) => pattern.test(name));
}

/** @param {string} name @returns {Hook[]} */
function hookOfClass(name) {
  // CSS modules put a hash after a name that stays, as in Card_title__x7Yz2 and _title_1x2y3_12.
  const modular = /^([A-Za-z-]+_([A-Za-z-]+)__)[\w-]{5}$|^(_([A-Za-z-]+)_)[a-z\d]{5}_\d+$/.exec(name);
  if (modular) return [{ css: `[class*="${modular[1] ?? modular[3]}"]`, words: modular[2] ?? modular[4] }];
  return seemsGenerated(name) || isStyleClass(name) ? [] : [{ css: `.${CSS.escape(name)}`, words: name }];
}

/** An element's hooks, the best first. @param {Element} el @returns {Hook[]} */
function hooksOf(el) {
  const named = HOOK_ATTRIBUTES.flatMap((attribute) => {
    const value = el.getAttribute(attribute);
    return value && /^[a-z _-]+$/i.test(value) ? { css: `[${attribute}="${value}"]`, words: value } : [];
  });
  return [...named, ...[...el.classList].flatMap(hookOfClass)];
}

/** @param {Element} el @returns {string} */
function tagCss(el) {
  return CSS.escape(el.localName);
}

/** What elements of one kind have in common. @param {Element} el @returns {string} */
function kindCss(el) {
  return tagCss(el) + (hooksOf(el)[0]?.css ?? '');
}

/** The ways to name an element by itself, the best first. @param {Element} el @returns {string[]} */
function ownSelectors(el) {
  const id = el.getAttribute('id');
  const byId = id && !seemsGenerated(id) ? [`#${CSS.escape(id)}`] : [];
  const role = el.getAttribute('role') ?? '';
  const byRole = /^[a-z]+$/.test(role) ? [`${tagCss(el)}[role="${role}"]`] : [];
  return [...byId, ...hooksOf(el).map((hook) => tagCss(el) + hook.css), ...byRole, tagCss(el)];
}

/** @param {Element} el @returns {string} */
function positionCss(el) {
  const siblings = [...(bare(el).parentNode?.children ?? [])];
  return `${tagCss(el)}:nth-child(${siblings.indexOf(el) + 1})`;
}

/** @param {Element} el @returns {Element[]} its ancestors, the nearest first */
function ancestorsOf(el) {
  const found = [];
  for (let at = composedParent(el); at; at = composedParent(at)) found.push(at);
  return found;
}
