// Tells the fields whose text a recording must not hold.

/** The names of secrets, with what a field's autocomplete, name, id or label says of each.
 * @type {[string, RegExp][]} */
const SECRET_SIGNS = [
  ['CARD_NUMBER', /cc.?num|card.?(number|num\b|no\b)|credit.?card/i],
  ['CARD_CODE', /cc-csc|\b(cvc|cvv|csc)2?\b|card.?(code|verification)/i],
  ['ONE_TIME_CODE', /one.?time|\b(t?otp|2fa|mfa)\b|two.?factor/i],
  ['ONE_TIME_CODE', /(verification|security|auth\w*|sms|recovery|backup|digit).?code/i],
  ['PASSWORD', /pass(word|wort|wd|phrase|code)(?!.?(hint|reminder))|\b(pwd|pass|pin)\b|(api|secret|private).?key/i],
];

/** Fields that were seen to hide their text, which a button may show later. @type {WeakSet<Element>} */
const passwordFields = new WeakSet();
/** Their names, for a page that draws a new field in order to show the text. @type {Set<string>} */
const passwordNames = new Set();

/** What tells a field from the others during one visit. The label comes last, since two fields may share one.
 * @param {Element} el @returns {string} */
function fieldName(el) {
  return el.getAttribute('name') || el.id || printedName(el);
}

function notePasswordFields() {
  const focused = focusedElement();
  const near = focused ? /** @type {ParentNode} */ (focused.getRootNode()).querySelectorAll('input') : [];
  for (const el of [...document.querySelectorAll('input'), ...near]) {
    if (el.type !== 'password') continue;
    passwordFields.add(el);
    if (fieldName(el)) passwordNames.add(fieldName(el));
  }
}

/** Whether a text has the length, the first digit and the check digit of a payment card's number.
 * @param {string} text @returns {boolean} */
function isCardNumber(text) {
  const digits = text.replace(/[ -]/g, '');
  if (!/^[2-6]\d{14,15}$/.test(digits)) return false;
  const weighted = [...digits].reverse().map((digit, i) => Number(digit) * (1 + (i % 2)));
  return weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

/** What a field is called. Names such as cardCvv, OTPValue and pin2 come both whole and split into words.
 * @param {Element} el @returns {string} */
function wordsOfField(el) {
  const names = [el.getAttribute('autocomplete'), el.getAttribute('name'), el.id, printedName(el)].join(' | ');
  const split = names.replace(/(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]|\d)/g, ' ');
  return `${names} | ${split}`.replaceAll('_', ' ');
}

/** @param {Element} el @param {string} text @returns {string} a name for the secret that el holds, or '' */
function secretKindOf(el, text) {
  if (!/^(text|textarea|editor)$/.test(fieldKind(el))) return '';
  if (rowOfBox(el)) return 'ONE_TIME_CODE';
  if (isCardNumber(text)) return 'CARD_NUMBER';
  const isDotted = masksText(getComputedStyle(el));
  if (matches(el, 'input[type=password]') || isDotted) passwordFields.add(el);
  const isHidden = passwordFields.has(el) || passwordNames.has(fieldName(el));
  if (!isHidden && matches(el, 'input[type=email], input[type=search], input[type=url]')) return '';
  const words = wordsOfField(el);
  return SECRET_SIGNS.find(([, sign]) => sign.test(words))?.[0] ?? (isHidden ? 'PASSWORD' : '');
}
