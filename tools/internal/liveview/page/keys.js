// Sends the keys and pastes of the person who has taken over. They go through a hidden field, which is what brings up
// a phone's keyboard and lets an input method compose.

/** A second Escape within this time takes the keyboard out of the page. */
const DOUBLE_ESCAPE = 600;
/** The most characters of one paste. */
const MAX_PASTE = 100_000;
/** The key code of a key that an input method has taken. */
const COMPOSING = 229;

function focusKeys() {
  byId('keys').focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event @returns {boolean} whether the person's own browser turns the key into text */
function isLeftToBrowser(event) {
  const isPaste =
    ((event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase() === 'v') ||
    (event.shiftKey && event.key === 'Insert');
  return isPaste || event.isComposing || event.keyCode === COMPOSING || /^(Dead|Unidentified)$/.test(event.key);
}

/** @param {KeyboardEvent} event */
function sendKey(event) {
  const { key, code, keyCode, location } = event;
  // AltGr, and Option on a Mac, choose a character and make no shortcut.
  const isOption = event.altKey && !event.ctrlKey && !event.metaKey && navigator.platform.startsWith('Mac');
  const choosesCharacter = [...key].length === 1 && (isOption || event.getModifierState('AltGraph'));
  const modifiers = choosesCharacter ? 0 : modifiersOf(event);
  send('key', { key: { down: event.type === 'keydown', key, code, keyCode, location, modifiers } });
}

/** @param {'paste' | 'text'} kind @param {string} text */
function sendText(kind, text) {
  if (text.length > MAX_PASTE) showError(`Nothing was pasted: the limit is ${MAX_PASTE} characters.`);
  else if (text) send(kind, { text });
}

function listenToKeys() {
  const field = inputById('keys');
  /** Only a key that went down here is released here. @type {Set<string>} */
  const down = new Set();
  let lastEscape = -Infinity;
  field.addEventListener('keydown', (event) => {
    if (isLeftToBrowser(event)) return;
    event.preventDefault();
    if (event.key === 'Escape' && event.timeStamp - lastEscape < DOUBLE_ESCAPE) {
      byId('take').focus();
      return;
    }
    lastEscape = event.key === 'Escape' ? event.timeStamp : -Infinity;
    down.add(event.code);
    sendKey(event);
  });
  field.addEventListener('keyup', (event) => {
    if (down.delete(event.code)) sendKey(event);
  });
  field.addEventListener('blur', () => {
    if (down.size) send('letGo');
    down.clear();
  });
  field.addEventListener('paste', (event) => {
    event.preventDefault();
    sendText('paste', event.clipboardData?.getData('text/plain') ?? '');
  });
  const sendField = () => {
    sendText('text', field.value);
    field.value = '';
  };
  field.addEventListener('input', (event) => {
    if (!(/** @type {InputEvent} */ (event).isComposing)) sendField();
  });
  field.addEventListener('compositionend', sendField);
  byId('show-keys').addEventListener('click', focusKeys);
}
