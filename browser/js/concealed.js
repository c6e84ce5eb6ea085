// Tells which fields hold a value that no result may show.

/** Fields that were given a secret. @type {WeakSet<Element>} */
const secretFields = new WeakSet();
/** A password stays one after a "show password" button has uncovered it. @type {WeakSet<Element>} */
const onceConcealed = new WeakSet();

/** @param {CSSStyleDeclaration} style @returns {boolean} whether it draws a shape in place of each character */
function masksText(style) {
  return /disc|circle|square/.test(style.getPropertyValue('-webkit-text-security'));
}

/** Whether the page draws dots for a field's text.
 * @param {Element} el @returns {boolean} */
function showsDots(el) {
  if (el instanceof HTMLInputElement && el.type === 'password') return true;
  if (!TEXT_ROLES.has(roleOf(el))) return false;
  return masksText(styleOf(el));
}

/** @param {Element} el @returns {boolean} */
function isConcealed(el) {
  if (secretFields.has(el)) return true;
  if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement || isEditingHost(el))) return false;
  if (showsDots(el) || matches(el, '[autocomplete~=current-password]')) onceConcealed.add(el);
  return onceConcealed.has(el) || isSecretBox(el);
}
