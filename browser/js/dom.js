// The flat tree (shadow roots and slots resolved), visibility and text.

/** A failure that the caller can act on; Go turns it into a tool error. */
class Refusal extends Error {
  /**
   * @param {string} code A code of internal/fault/codes.go.
   * @param {string} message It names no tool, since clients know tools by different names.
   * @param {string} [nextStep] Advice that does name one: a NextStep of internal/fault/steps.go.
   */
  constructor(code, message, nextStep) {
    super(message);
    this.code = code;
    this.nextStep = nextStep;
  }
}

const UNRENDERED = new Set(['script', 'style', 'noscript', 'template', 'head']);
/** The children of these elements are a fallback, which the browser does not show. */
const FALLBACK_HOLDERS = new Set(['iframe', 'video', 'audio', 'canvas']);
const VISIBLE = { visibilityProperty: true };

/** A form's fields hide its own members of the same name, such as "firstChild". This reads past them.
 * @template {Node | ParentNode} T @param {T} node @returns {T} */
function bare(node) {
  return node instanceof HTMLFormElement
    ? new Proxy(node, { get: (form, name) => Reflect.get(HTMLFormElement.prototype, name, form) })
    : node;
}

/** Safe on a form with a field named "matches".
 * @param {Element} el @param {string} css @returns {boolean} */
function matches(el, css) {
  return Element.prototype.matches.call(el, css);
}

/** @param {Node} node @returns {Node[]} */
function flatChildren(node) {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  const from = bare(node);
  const parent = /** @type {Element} */ (from).shadowRoot ?? from;
  for (let child = parent.firstChild; child; child = bare(child).nextSibling) children.push(child);
  return children;
}

/** Whether el holds only text. That is read in one piece, since each node that a script touches costs a wrapper.
 * @param {Element} el @returns {boolean} */
function holdsOnlyText(el) {
  return el.firstElementChild === null && el.shadowRoot === null && el.localName !== 'slot';
}

/** @param {Node} node @returns {Element | null} */
function composedParent(node) {
  const from = bare(node);
  return from.parentElement ?? (from.parentNode instanceof ShadowRoot ? from.parentNode.host : null);
}

/** @param {Node} node @returns {Element | null} */
function flatParent(node) {
  return /** @type {Element} */ (bare(node)).assignedSlot ?? composedParent(node);
}

/** @param {Node | null} node @param {(el: Element) => unknown} test @returns {Element | null} */
function flatClosest(node, test) {
  for (let at = node; at; at = flatParent(at)) {
    if (at instanceof Element && test(at)) return at;
  }
  return null;
}

/** @param {Element} outer @param {Node | null} inner @returns {boolean} */
function flatContains(outer, inner) {
  if (outer.getRootNode() === inner?.getRootNode()) return Node.prototype.contains.call(outer, inner);
  return flatClosest(inner, (el) => el === outer) !== null;
}

/** Every element under root in document order, through shadow roots.
 * @param {ParentNode} root @param {Element[]} found @returns {Element[]} */
function deepElements(root, found = []) {
  if (root instanceof Element && root.shadowRoot instanceof ShadowRoot) deepElements(root.shadowRoot, found);
  const all = root.querySelectorAll('*');
  for (let i = 0; i < all.length; i++) {
    const el = all[i];
    found.push(el);
    if (el.shadowRoot instanceof ShadowRoot) deepElements(el.shadowRoot, found);
  }
  return found;
}

/** @param {Event} event @returns {Element | null} */
function innermostTarget(event) {
  return event.composedPath().find((at) => at instanceof Element) ?? null;
}

/** @returns {Element | null} */
function focusedElement() {
  let el = document.activeElement;
  while (el?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
  return el;
}

/** Whether el or anything under it can be laid out.
 * @param {Element} el @returns {boolean} */
function isRendered(el) {
  if (el.checkVisibility()) return true;
  if (el instanceof HTMLAreaElement) return imageOf(el) !== undefined;
  const parent = flatParent(el);
  return parent !== null && getComputedStyle(el).display === 'contents' && isRendered(parent);
}

/** The element's box or, for one that only wraps, its first child's or that of its floats.
 * @param {Element} el @returns {DOMRect | null} */
function boxOf(el) {
  if (el instanceof HTMLAreaElement) return areaBox(el);
  const box = memoized(borderBox, el);
  if (box.width > 0 && box.height > 0) return box;
  if (el instanceof SVGGeometryElement) return strokeBox(el, box);
  const style = getComputedStyle(el);
  if (style.display !== 'contents' && style.display !== 'inline') return floatsBox(el, style);
  for (const child of flatChildren(el)) {
    const inner = child instanceof Element ? boxOf(child) : textBox(child);
    if (inner) return inner;
  }
  return null;
}

/** The box around the floats that hang out of a block, which gets no height from them.
 * @param {Element} el @param {CSSStyleDeclaration} style @returns {DOMRect | null} */
function floatsBox(el, style) {
  if (holdsOnlyText(el) || style.overflow !== 'visible' || !el.checkVisibility()) return null;
  /** @param {Node} node @returns {DOMRect[]} */
  const floatsIn = (node) =>
    flatChildren(node).flatMap((child) => {
      if (!(child instanceof Element) || !isRendered(child)) return [];
      const { float, position, overflow } = styleOf(child);
      if (float !== 'none') return boxOf(child) ?? [];
      return overflow === 'visible' && !/absolute|fixed/.test(position) ? floatsIn(child) : [];
    });
  const [first, ...others] = floatsIn(el);
  return first ? others.reduce(boxAround, first) : null;
}

/** @param {DOMRect} a @param {DOMRect} b @returns {DOMRect} */
function boxAround(a, b) {
  const left = Math.min(a.left, b.left);
  const top = Math.min(a.top, b.top);
  return new DOMRect(left, top, Math.max(a.right, b.right) - left, Math.max(a.bottom, b.bottom) - top);
}

/** @param {Node} node @returns {DOMRect | null} */
function textBox(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  const box = range.getBoundingClientRect();
  return box.width > 0 && box.height > 0 ? box : null;
}

/** @param {Element} el @returns {boolean} */
function isVisible(el) {
  const isShown = el.checkVisibility(VISIBLE) || (isRendered(el) && styleOf(el).visibility === 'visible');
  return isShown && boxOf(el) !== null;
}

/** Whether text directly inside a rendered element is drawn.
 * @param {Element} el @returns {boolean} */
function showsOwnText(el) {
  if (el instanceof HTMLDetailsElement && !el.open) return false;
  const tag = el.localName;
  if (tag === 'textarea' || FALLBACK_HOLDERS.has(tag)) return false;
  const style = styleOf(el);
  return style.visibility === 'visible' && style.contentVisibility !== 'hidden';
}

/** @param {Element} el @returns {boolean} */
function isInline(el) {
  const display = styleOf(el).display;
  return display === 'inline' || display === 'contents';
}

/** @param {string | null | undefined} text @returns {string} */
function squeeze(text) {
  return (text ?? '')
    .replace(/[\u200b\u00ad]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Cuts between characters.
 * @param {string} text @param {number} max @returns {string} */
function clip(text, max) {
  return text.length <= max ? text : text.slice(0, max).replace(/[\ud800-\udbff]$/, '');
}

/** Visible text under root, one line per block, stopping soon after limit.
 * @param {Element} root @param {number} limit @param {(el: Element) => boolean} [skip] @returns {string} */
function flatText(root, limit, skip) {
  let text = '';
  let drawnLength = 0;
  /** @param {Element} el */
  const visit = (el) => {
    for (const child of memoized(flatChildren, el)) {
      if (drawnLength > limit) return;
      if (child instanceof Text && memoized(showsOwnText, el)) {
        const piece = child.data.replace(/\s+/g, ' ');
        text += piece;
        drawnLength += piece.trim().length;
      } else if (child instanceof Element && !skip?.(child) && memoized(isRendered, child)) {
        const gap = child.localName === 'br' || !memoized(isInline, child) ? '\n' : '';
        text += gap;
        visit(child);
        text += gap;
      }
    }
  };
  visit(root);
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join('\n');
}

/** @returns {string} */
function pageTitle() {
  return clip(document.title, 500);
}

/** @returns {Element} */
function bodyElement() {
  return document.body ?? document.documentElement ?? document.createElement('body');
}

/** @param {Element} el @param {string} attribute @returns {Element[]} */
function referencedBy(el, attribute) {
  const ids = el.getAttribute(attribute);
  if (!ids || !el.isConnected) return [];
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

/** @param {Element} el @returns {HTMLLabelElement[]} */
function labelsOf(el) {
  // The browser searches the whole tree for labels, even for an element that can have none.
  if (!matches(el, '[id], label *')) return [];
  const labels = /** @type {HTMLInputElement} */ (el).labels;
  return labels instanceof NodeList ? [...labels] : [];
}
