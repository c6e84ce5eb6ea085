// Roles, accessible names and states.

/** @type {Record<string, string>} */
const TAG_ROLES = {
  article: 'article',
  aside: 'complementary',
  blockquote: 'blockquote',
  button: 'button',
  caption: 'caption',
  details: 'group',
  dialog: 'dialog',
  fieldset: 'group',
  figure: 'figure',
  footer: 'contentinfo',
  form: 'form',
  h1: 'heading',
  h2: 'heading',
  h3: 'heading',
  h4: 'heading',
  h5: 'heading',
  h6: 'heading',
  header: 'banner',
  hr: 'separator',
  img: 'img',
  li: 'listitem',
  main: 'main',
  menu: 'list',
  meter: 'meter',
  nav: 'navigation',
  ol: 'list',
  optgroup: 'group',
  option: 'option',
  output: 'status',
  p: 'paragraph',
  progress: 'progressbar',
  search: 'search',
  summary: 'button',
  table: 'table',
  tbody: 'rowgroup',
  td: 'cell',
  textarea: 'textbox',
  tfoot: 'rowgroup',
  thead: 'rowgroup',
  tr: 'row',
  ul: 'list',
};

/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  text: 'textbox',
  email: 'textbox',
  tel: 'textbox',
  url: 'textbox',
  search: 'searchbox',
};

const CHECKABLE_ROLES = new Set(['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']);
const TEXT_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton']);
const PRESSABLE_ROLES = new Set(['button', 'link', 'tab', 'menuitem', 'option', 'treeitem', ...CHECKABLE_ROLES]);
const CONTROL_ROLES = new Set([...PRESSABLE_ROLES, ...TEXT_ROLES, 'slider', 'scrollbar']);
/** The tags that may make a control of an element with no role of its own. */
const MAYBE_CONTROL_TAGS = new Set('a area audio body button details input select summary textarea video'.split(' '));
/** Roles that are controls only where they take the focus, as a splitter or a cell of a calendar does. */
const FOCUSABLE_ROLES = new Set(['separator', 'gridcell']);
const NAMED_BY_CONTENT = new Set([
  ...PRESSABLE_ROLES,
  'heading',
  'cell',
  'gridcell',
  'columnheader',
  'rowheader',
  'row',
  'tooltip',
]);

/** @param {Element} el @returns {boolean} */
function isEditingHost(el) {
  if (!(el instanceof HTMLElement)) return false;
  // In design mode the body is editable without the attribute.
  return (el.hasAttribute('contenteditable') || el.localName === 'body') && el.isContentEditable;
}

/** The ARIA role, or '' for an element that has none.
 * @param {Element} el @returns {string} */
function roleOf(el) {
  const explicit = el.getAttribute('role')?.trim().toLowerCase().split(/\s+/)[0];
  if (explicit && explicit !== 'none' && explicit !== 'presentation') return clip(explicit, 40);
  if (el instanceof HTMLInputElement) {
    const role = INPUT_ROLES[el.type] ?? '';
    return (role === 'textbox' || role === 'searchbox') && el.hasAttribute('list') ? 'combobox' : role;
  }
  if (el instanceof HTMLSelectElement) return el.multiple || el.size > 1 ? 'listbox' : 'combobox';
  const tag = el.localName;
  if (tag === 'a' || tag === 'area') return el.hasAttribute('href') || el.hasAttribute('xlink:href') ? 'link' : '';
  if (isEditingHost(el)) return 'textbox';
  if (tag === 'th') return el.getAttribute('scope') === 'row' ? 'rowheader' : 'columnheader';
  if (tag === 'section') return matches(el, '[aria-label],[aria-labelledby]') ? 'region' : '';
  const implicit = Object.hasOwn(TAG_ROLES, tag) ? TAG_ROLES[tag] : '';
  return explicit && !CONTROL_ROLES.has(implicit) ? '' : implicit;
}

/** The role as a snapshot prints it.
 * @param {Element} el @returns {string} */
function printedRole(el) {
  return roleOf(el) || clip(el.localName, 40);
}

/** @param {Element} el @returns {boolean} */
function isControl(el) {
  const tag = el.localName;
  if (!MAYBE_CONTROL_TAGS.has(tag) && !matches(el, '[role], [contenteditable]')) return false;
  if (tag === 'input' || tag === 'select' || tag === 'button' || tag === 'textarea') return true;
  if (tag === 'option') return false;
  if (tag === 'video' || tag === 'audio') return el.hasAttribute('controls');
  // The browser draws a summary for details that have none.
  if (tag === 'details') return !el.querySelector(':scope > summary');
  if (tag === 'a' && el.hasAttribute('href')) return true;
  const role = roleOf(el);
  return CONTROL_ROLES.has(role) || (FOCUSABLE_ROLES.has(role) && el.hasAttribute('tabindex'));
}

/** With `verbatim`, a name keeps the words that the page has twice and shows once.
 * @typedef {{seen: Set<Element>, hidden: boolean, referenced: boolean, verbatim: boolean}} NameWalk */
/** A piece of a name, and its node unless a style generates it. @typedef {{text: string, node?: Node}} NamePart */

/** @param {Element} el @returns {boolean} */
function isHiddenFromName(el) {
  if (el.getAttribute('aria-hidden') === 'true') return true;
  return !el.checkVisibility(VISIBLE) && (!isRendered(el) || styleOf(el).visibility !== 'visible');
}

/** @param {NamePart} part @returns {boolean} whether a person reads it on the page */
function isWrittenOut({ node }) {
  if (!(node instanceof Element)) return node !== undefined;
  return flatText(node, 1) !== '' && !isVisuallyHidden(node) && getComputedStyle(node).opacity !== '0';
}

/** Drops the parts that only repeat another, such as a bold copy that reserves room or the title of an icon.
 * @param {NamePart[]} parts @returns {NamePart[]} */
function withoutEchoes(parts) {
  const echoes = new Set();
  for (const [text, same] of Map.groupBy(parts, (part) => part.text.trim())) {
    if (same.length < 2 || !/\p{L}/u.test(text)) continue;
    const written = same.filter(isWrittenOut);
    const kept = written.length ? written : [same[0]];
    for (const part of same) if (!kept.includes(part)) echoes.add(part);
  }
  return parts.filter((part) => !echoes.has(part));
}

/** @param {Element} el @param {NameWalk} walk @returns {string} */
function contentName(el, walk) {
  const mayGenerate = mayGenerateText(el);
  const before = mayGenerate ? generatedText(el, '::before', walk) : '';
  const after = mayGenerate ? generatedText(el, '::after', walk) : '';
  if (!before && !after && holdsOnlyText(el)) return el.textContent;
  /** @type {NamePart[]} */
  const parts = [];
  let length = 0;
  /** @param {string} text @param {Node} [node] */
  const add = (text, node) => {
    if (text) parts.push({ text, node });
    length += text.length;
  };
  add(before);
  for (const child of flatChildren(el)) {
    if (length > 2000) break;
    if (child instanceof Text) {
      add(child.data, child);
    } else if (child instanceof Element && !walk.seen.has(child) && !UNRENDERED.has(child.localName)) {
      if (!walk.hidden && isHiddenFromName(child)) continue;
      const part = embeddedValue(child) ?? alternative(child, walk, true);
      add(isInline(child) && child.localName !== 'br' && child.localName !== 'img' ? part : ` ${part} `, child);
    }
  }
  add(after);
  const kept = walk.verbatim || parts.length < 2 ? parts : withoutEchoes(parts);
  return kept.map((part) => part.text).join('');
}

/** What a field inside another element's label adds to that label.
 * @param {Element} el @returns {string | null} */
function embeddedValue(el) {
  if (el instanceof HTMLSelectElement) return el.selectedOptions[0]?.label ?? '';
  if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) || roleOf(el) === 'button') return null;
  return TEXT_ROLES.has(roleOf(el)) && !isConcealed(el) ? el.value : '';
}

/** @param {Element} el @param {NameWalk} walk @returns {string} */
function nativeName(el, walk) {
  if (el instanceof HTMLAnchorElement || el.localName === 'span') return '';
  const labels = labelsOf(el)
    .filter((label) => !walk.seen.has(label))
    .map((label) => alternative(label, { ...walk, hidden: !isRendered(label) }, true));
  const labelled = (walk.verbatim ? labels : [...new Set(labels.map(squeeze))]).join(' ');
  if (labelled.trim()) return labelled;
  if (el instanceof HTMLInputElement) {
    if (el.type === 'image') return el.alt || el.value || el.title || 'Submit';
    if (el.type === 'submit') return el.value || 'Submit';
    if (el.type === 'reset') return el.value || 'Reset';
    return el.type === 'button' ? el.value : '';
  }
  if (el.localName === 'img' || el.localName === 'area') return el.getAttribute('alt') ?? '';
  if (el instanceof SVGElement) return el.querySelector(':scope > title')?.textContent ?? '';
  if (el.localName === 'details' && isControl(el)) return 'Details';
  if (!/^(fieldset|table|figure)$/.test(el.localName)) return '';
  const caption = el.querySelector(':scope > :is(legend, caption, figcaption)');
  return caption ? contentName(caption, walk) : '';
}

/** One step of the accessible-name computation.
 * @param {Element} el @param {NameWalk} walk @param {boolean} fromContent @returns {string} */
function alternative(el, walk, fromContent) {
  walk.seen.add(el);
  if (!walk.referenced && el.hasAttribute('aria-labelledby')) {
    const text = referencedBy(el, 'aria-labelledby')
      .map((source) => alternative(source, { ...walk, hidden: !isRendered(source), referenced: true }, true))
      .join(' ');
    if (text.trim()) return text;
  }
  const own = el.getAttribute('aria-label')?.trim() || nativeName(el, walk);
  if (own.trim()) return own;
  const content = fromContent ? contentName(el, walk) : '';
  if (content.trim()) return content;
  return el.getAttribute('title') || el.getAttribute('placeholder') || el.getAttribute('aria-placeholder') || content;
}

/** @param {Element} el @param {boolean} verbatim @returns {string} */
function nameOf(el, verbatim = false) {
  const role = roleOf(el);
  const fromContent = NAMED_BY_CONTENT.has(role) || (!role && !isControl(el) && !isRegion(el));
  const walk = { seen: new Set(), hidden: !isRendered(el), referenced: false, verbatim };
  return squeeze(alternative(el, walk, fromContent));
}

/** The name as a snapshot prints it. A clickable row or list item goes by its text, as does a menu's button.
 * @param {Element} el @returns {string} */
function printedName(el) {
  const goesByText = () => (isControl(el) ? roleOf(el) === 'menu' : !isRegion(el));
  return clip(nameOf(el) || (goesByText() ? squeeze(flatText(el, 120)) : ''), 120).trim();
}

/** @param {Element} el @returns {boolean} */
function isDisabled(el) {
  return matches(el, ':disabled') || disablesContents(el);
}

/** Whether el or an ancestor disables all that it holds. A fieldset disables only its fields.
 * @param {Element} el @returns {boolean} */
function disablesContents(el) {
  if (matches(el, '[aria-disabled=true], :disabled:not(fieldset)')) return true;
  const parent = flatParent(el);
  return parent !== null && memoized(disablesContents, parent);
}

/** @param {Element} el @param {string} attribute @returns {boolean | null} */
function ariaFlag(el, attribute) {
  const value = el.getAttribute(attribute);
  return value === null ? null : value === 'true';
}

/** @param {Element} el @returns {boolean | null} */
function checkedState(el) {
  if (el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio')) return el.checked;
  return ariaFlag(el, 'aria-checked') ?? (CHECKABLE_ROLES.has(roleOf(el)) ? false : null);
}

/** Whether a checkbox is neither checked nor unchecked, as one above a partly chosen list is.
 * @param {Element} el @returns {boolean} */
function isMixed(el) {
  if (el instanceof HTMLInputElement && el.type === 'checkbox' && el.indeterminate) return true;
  return el.getAttribute('aria-checked') === 'mixed';
}

/** @param {Element} el @returns {boolean | null} */
function expandedState(el) {
  if (el instanceof HTMLDetailsElement && isControl(el)) return el.open;
  if (el.localName === 'summary' && el.parentElement instanceof HTMLDetailsElement) return el.parentElement.open;
  return ariaFlag(el, 'aria-expanded');
}
