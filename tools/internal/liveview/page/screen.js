// Shows the page's picture, where the agent is about to act, and what no picture holds: dialogs and a select's list.

/** How long the marker stays once its call has ended. */
const TARGET_LIFE = 1500;

/** The page whose picture is on the screen, with its viewport in CSS pixels. */
let pictured = { page: '', width: 1, height: 1 };
let targetTimer = 0;
/** @type {Box | null} */
let target = null;
let targetURL = '';

/** @param {Picture} picture */
async function showPicture({ page, width, height, jpeg }) {
  const image = /** @type {HTMLImageElement} */ (byId('picture'));
  image.src = `data:image/jpeg;base64,${jpeg}`;
  await image.decode().catch(() => {});
  pictured = { page, width, height };
  byId('screen').style.setProperty('--ratio', String(width / height));
  byId('screen').style.setProperty('--width', `${width}px`);
  renderScreen();
  send('drawn');
}

function shownURL() {
  return `${state.page} ${state.tabs.find(({ id }) => id === state.page)?.url}`;
}

function renderScreen() {
  const isShown = state.page !== '' && pictured.page === state.page;
  byId('screen').hidden = !isShown;
  byId('empty').hidden = isShown;
  setText(byId('empty'), state.page ? 'Loading the picture…' : 'No page is open. It appears here when one is.');
  if (!isDriving()) byId('picker').hidden = true;
  if (targetURL !== shownURL() || isDriving()) target = null;
  byId('target').hidden = !target;
  if (!target) return;
  Object.assign(byId('target').style, {
    left: `${(100 * target.x) / pictured.width}%`,
    top: `${(100 * target.y) / pictured.height}%`,
    width: `${(100 * target.width) / pictured.width}%`,
    height: `${(100 * target.height) / pictured.height}%`,
  });
}

/** @param {Box} box */
function showTarget(box) {
  target = box;
  targetURL = shownURL();
  renderScreen();
  clearInterval(targetTimer);
  targetTimer = setInterval(() => {
    if (isCallAiming()) return;
    clearInterval(targetTimer);
    target = null;
    renderScreen();
  }, TARGET_LIFE);
}

/** The dialog as it was last drawn, so that a new state does not undo what was typed into it. */
let drawnDialog = '';

function renderDialog() {
  const { dialog } = state;
  const form = byId('dialog');
  const wanted = dialog ? JSON.stringify([dialog, isDriving()]) : '';
  if (wanted === drawnDialog) return;
  drawnDialog = wanted;
  if (!dialog && form.contains(document.activeElement)) focusKeys();
  form.hidden = !dialog;
  if (!dialog) return;
  const asksToLeave = dialog.kind === 'beforeunload';
  setText(byId('dialog-message'), asksToLeave ? 'Leave this page? Changes may not be saved.' : dialog.message);
  const text = inputById('dialog-text');
  text.hidden = dialog.kind !== 'prompt';
  text.value = dialog.default;
  byId('dialog-dismiss').hidden = dialog.kind === 'alert';
  for (const id of ['dialog-text', 'dialog-accept', 'dialog-dismiss']) inputById(id).disabled = !isDriving();
  if (isDriving()) byId(text.hidden ? 'dialog-accept' : 'dialog-text').focus();
}

/** @param {boolean} accept */
function answerDialog(accept) {
  send('dialog', { page: state.dialog?.page, accept, text: inputById('dialog-text').value });
}

/** @param {string} kind @param {PickerOption[] | null} options */
function showPicker(kind, options) {
  if (kind !== 'select') {
    showError(`The browser's ${kind} picker can't be shown here. If the field takes keys, type the value.`);
    return;
  }
  const buttons = (options ?? []).map(({ index, label, group, selected }) => {
    const button = makeButton(group ? `${group}: ${label}` : label, () => {
      send('pick', { index });
      closePicker();
    });
    button.role = 'option';
    button.ariaSelected = String(Boolean(selected));
    button.tabIndex = -1;
    return button;
  });
  byId('picker').replaceChildren(...buttons);
  byId('picker').hidden = buttons.length === 0;
  (buttons.find((button) => button.ariaSelected === 'true') ?? buttons[0])?.focus();
}

function closePicker() {
  byId('picker').hidden = true;
  focusKeys();
}

/** Moves to the next option that starts with a letter, as a select's own list does. @param {string} letter */
function seekOption(letter) {
  const options = /** @type {HTMLElement[]} */ ([...byId('picker').children]);
  const after = options.findIndex((option) => option === document.activeElement) + 1;
  const inTurn = [...options.slice(after), ...options.slice(0, after)];
  inTurn.find((option) => option.textContent?.toLowerCase().startsWith(letter.toLowerCase()))?.focus();
}

function listenToPopups() {
  const dialog = byId('dialog');
  dialog.addEventListener('submit', (event) => {
    event.preventDefault();
    answerDialog(true);
  });
  dialog.addEventListener('keydown', ({ key }) => {
    if (key === 'Escape') answerDialog(false);
  });
  byId('dialog-dismiss').addEventListener('click', () => answerDialog(false));
  byId('picker').addEventListener('keydown', (event) => {
    if (/^\S$/.test(event.key)) seekOption(event.key);
    if (event.key !== 'Escape' && event.key !== 'Tab') return;
    event.preventDefault();
    closePicker();
  });
}
