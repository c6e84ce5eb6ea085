// Gives a field the keyboard focus, and keeps its keys from whatever takes that away.

/** @param {Element | null} el @returns {boolean} */
function takesText(el) {
  return el !== null && /^(text|textarea|editor|terminal)$/.test(fieldKind(el));
}

/** The field itself, its redrawn copy, or the one that the page has swapped in and focused.
 * @param {number} number @param {Element | null} left what had the focus before the field got it @returns {Element} */
function currentField(number, left) {
  const known = elementsByNumber.get(number)?.deref();
  if (known?.isConnected && isVisible(standIn(known))) return known;
  const active = focusedElement();
  return successorOf(number) ?? (active && active !== left && takesText(active) ? active : elementAt(number));
}

/** Makes sure that keys will go to the field, and describes it as it then is.
 * @param {number} number @param {boolean} secret */
function takeFocus(number, secret) {
  let el = currentField(number, null);
  const left = focusedElement();
  // Leaving the last field may redraw this one, and entering it may swap it for another.
  for (let tries = 0; tries < 2 && !flatContains(el, focusedElement()) && el instanceof HTMLElement; tries++) {
    el.focus({ preventScroll: true });
    el = currentField(numberOf(el), left);
  }
  if (!flatContains(el, focusedElement())) {
    throw new Refusal(
      'not_focused',
      `${mention(el)} does not keep the keyboard focus, so nothing was typed. Take a snapshot to see what has it`,
    );
  }
  if (secret) secretFields.add(el);
  guardKeys(el);
  return { ...inspectField(numberOf(el)), focused: true };
}

/** takeFocus for a plain text field that a person could use right now. Go waits for any other, or says what is wrong.
 * @param {number} number */
function focusIfReady(number) {
  const el = fieldOf(elementAt(number));
  if (!/^(text|textarea)$/.test(fieldKind(el)) || roleOf(el) === 'combobox' || isReadOnly(el)) return null;
  if (rowOfBox(el)) return null;
  return aimIfReady(numberOf(el), true) && takeFocus(numberOf(el), false);
}

/** aim for an element that a person could use right now, and null for any other.
 * @param {number} number @param {boolean} scroll @returns {ReturnType<typeof aim> | null} */
function aimIfReady(number, scroll) {
  try {
    return aim(number, { enabled: true, scroll });
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}

/** @param {number} number @param {string} text */
async function insertSecret(number, text) {
  const field = takeFocus(number, true);
  if (field.code && (await offerPaste(field.node, text))) return;
  document.execCommand('insertText', false, text);
}

/** @type {{field: Element, lostTo: string, spilledTo: string, stop: AbortController} | null} */
let keyGuard = null;

/** A page may move the focus while a text is typed. On a button, a space is a click; on the page, a letter may be a
 * shortcut. So until the action ends, such keys reach only fields.
 * @param {Element} field */
function guardKeys(field) {
  keyGuard?.stop.abort();
  const guard = { field, lostTo: '', spilledTo: '', stop: new AbortController() };
  keyGuard = guard;
  let lastKey = performance.now();
  const filterKey = (/** @type {KeyboardEvent} */ event) => {
    // A call that is cancelled never ends the guard, and a person may type next.
    if (performance.now() - lastKey > 2000) guard.stop.abort();
    lastKey = performance.now();
    const target = innermostTarget(event);
    if (guard.stop.signal.aborted || !event.isTrusted || !target || flatContains(field, target)) return;
    const types = event.type === 'keydown' && /^(.|Enter|Backspace)$/.test(event.key);
    if (takesText(target)) {
      if (types) guard.spilledTo ||= mention(target);
      return;
    }
    if (types) guard.lostTo ||= mention(target);
    if (!guard.lostTo) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const signal = AbortSignal.any([guard.stop.signal, ...(watch ? [watch.stop.signal] : [])]);
  addEventListener('keydown', filterKey, { capture: true, signal });
  addEventListener('keyup', filterKey, { capture: true, signal });
  watchSizes(field, signal);
}
