// The types of the server's messages, and what all the scripts share. Text reaches the page only as textContent.

/** @typedef {{name: string, paused: boolean, control: 'agent' | 'waiting' | 'you' | 'other'}} Session */
/** @typedef {{id: string, title: string, url: string, current: boolean}} Tab */
/** @typedef {{page: string, kind: string, message: string, default: string}} PageDialog */
/** @typedef {{id: string, session: string, message: string, isApproval: boolean, choices: string[] | null}} Card */
/** @typedef {{sessions: Session[], cards: Card[], session: string, tabs: Tab[], page: string,
 *   dialog: PageDialog | null, noSubmit: boolean, recording?: boolean}} State */
/** @typedef {{id: number, session: string, tool: string, via?: string, detail: string, started: number, state: string,
 *   code?: string, message?: string, durationMs: number, hasTarget: boolean}} Call */
/** @typedef {{page: string, width: number, height: number, jpeg: string}} Picture */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{index: number, label: string, group?: string, selected?: boolean}} PickerOption */

/** What the server said last. @type {State} */
let state = { sessions: [], cards: [], session: '', tabs: [], page: '', dialog: null, noSubmit: false };

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id @returns {HTMLInputElement} */
function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]} */
function make(tag, className, ...children) {
  const el = document.createElement(tag);
  if (className) el.className = className;
  el.append(...children);
  return el;
}

/** @param {string} label @param {() => void} onClick @param {string} [className] @returns {HTMLButtonElement} */
function makeButton(label, onClick, className = '') {
  const button = make('button', className, label);
  button.type = 'button';
  button.addEventListener('click', onClick);
  return button;
}

/** Writes only a new text, since a screen reader announces each write to a live region.
 * @param {HTMLElement} el @param {string} text */
function setText(el, text) {
  if (el.textContent !== text) el.textContent = text;
}

/** Gives a parent one child for each item. A child that stays keeps its focus and what was typed into it.
 * @template Item
 * @param {HTMLElement} parent @param {Item[]} items @param {(item: Item) => string} keyOf
 * @param {(item: Item) => HTMLElement} create @param {(el: HTMLElement, item: Item) => void} [update] */
function syncChildren(parent, items, keyOf, create, update) {
  const children = /** @type {HTMLElement[]} */ ([...parent.children]);
  const keys = items.map(keyOf);
  for (const child of children) {
    if (!keys.includes(child.dataset.key ?? '')) child.remove();
  }
  for (const item of items) {
    const child = children.find((el) => el.dataset.key === keyOf(item)) ?? parent.appendChild(create(item));
    child.dataset.key = keyOf(item);
    update?.(child, item);
  }
}

/** Lets the arrow keys move the focus among a list's children. @param {HTMLElement} list */
function moveByArrows(list) {
  list.addEventListener('keydown', (event) => {
    const at = document.activeElement;
    const next = {
      ArrowRight: at?.nextElementSibling,
      ArrowDown: at?.nextElementSibling,
      ArrowLeft: at?.previousElementSibling,
      ArrowUp: at?.previousElementSibling,
      Home: list.firstElementChild,
      End: list.lastElementChild,
    }[event.key];
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
  });
}

let errorTimer = 0;

/** @param {string} message An empty one clears the latest. */
function showError(message) {
  const line = byId('error');
  line.textContent = message.charAt(0).toUpperCase() + message.slice(1);
  line.hidden = !message;
  clearTimeout(errorTimer);
  errorTimer = setTimeout(() => {
    line.hidden = true;
  }, 10_000);
}
