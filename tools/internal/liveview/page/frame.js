// Draws the header, the sessions, the tabs and the toolbar from the state, and starts the page.

const STATUSES = {
  offline: 'Reconnecting',
  agent: 'Live',
  paused: 'Paused',
  waiting: 'Waiting for the agent',
  you: 'You are in control',
  other: 'Somebody else is in control',
};

const HINTS = {
  offline: 'The connection to the server is lost. This page tries again by itself.',
  agent: 'The agent is in control, and you are watching.',
  paused: 'The agent can read pages, but its actions wait. An action that had begun runs to its end.',
  waiting: "The browser is yours as soon as the agent's current action ends.",
  you: 'Click and type on the page. Esc twice takes the keyboard out of it. What you type is not logged.',
  other: "The agent's actions wait while another viewer uses the browser.",
};

const RECORDING_HINT =
  'Click and type on the page. Esc twice takes the keyboard out of it. Your steps are being recorded, with what you ' +
  'type. Passwords, one-time codes and card numbers become placeholders.';

/** @returns {keyof typeof STATUSES} */
function mode() {
  const session = state.sessions.find(({ name }) => name === state.session);
  if (connection !== 'open' || !session) return 'offline';
  return session.control === 'agent' && session.paused ? 'paused' : session.control;
}

function isPaused() {
  return state.sessions.some(({ name, paused }) => paused && name === state.session);
}

/** Set from a click on Take over until the next state, so that no input in between is lost. */
let hasAsked = false;

function isDriving() {
  return hasAsked || mode() === 'you' || mode() === 'waiting';
}

function render() {
  hasAsked = false;
  renderHeader();
  renderSessions();
  renderTabs();
  renderToolbar();
  renderScreen();
  renderDialog();
  renderCards();
}

function renderHeader() {
  const now = mode();
  document.body.dataset.mode = now;
  let status = STATUSES[now];
  let hint = HINTS[now];
  if (connection === 'expired') {
    status = 'Disconnected';
    hint = 'The server has restarted with a new token. Open the link in its log.';
  }
  if (now === 'you' && state.recording) {
    status += ' · Recording';
    hint = RECORDING_HINT;
  }
  if (now === 'agent' && state.recording) hint += ' If you take over, your steps are recorded with its own.';
  byId('no-submit').hidden = now !== 'you' || !state.noSubmit;
  setText(byId('status'), status);
  setText(byId('hint'), hint);
  setText(byId('pause'), isPaused() ? 'Resume' : 'Pause');
  setText(byId('take'), isDriving() ? 'Hand back' : 'Take over');
  inputById('pause').disabled = now === 'offline';
  inputById('take').disabled = now === 'offline';
  byId('free').hidden = now !== 'other';
  document.title = `${state.cards.length ? `(${state.cards.length}) ` : ''}Live view`;
}

/** @param {() => void} onClick @returns {HTMLElement} */
function makeTab(onClick) {
  const tab = makeButton('', onClick);
  tab.role = 'tab';
  return tab;
}

/** @param {string} name */
function chooseSession(name) {
  gaze.session = name;
  gaze.page = '';
  sendGaze();
}

function renderSessions() {
  byId('session-bar').hidden = state.sessions.length < 2;
  const create = (/** @type {Session} */ { name }) => makeTab(() => chooseSession(name));
  const update = (/** @type {HTMLElement} */ tab, /** @type {Session} */ session) => {
    let label = session.name;
    if (session.paused) label += ' · on hold';
    if (session.control !== 'agent') label += ' · with a person';
    setText(tab, label);
    tab.ariaSelected = String(session.name === state.session);
  };
  syncChildren(byId('sessions'), state.sessions, ({ name }) => name, create, update);
}

/** Looking at a tab leaves the agent's alone. A person in control makes it the current one. @param {string} id */
function chooseTab(id) {
  if (isDriving()) send('selectTab', { page: id });
  const follows = isDriving() || state.tabs.some((tab) => tab.id === id && tab.current);
  gaze.page = follows ? '' : id;
  sendGaze();
}

function renderTabs() {
  const create = (/** @type {Tab} */ { id }) => makeTab(() => chooseTab(id));
  const update = (/** @type {HTMLElement} */ el, /** @type {Tab} */ tab) => {
    setText(el, tab.title || tab.url);
    el.title = tab.current ? `${tab.id}, the current page` : tab.id;
    el.ariaSelected = String(tab.id === state.page);
    el.ariaCurrent = String(tab.current);
  };
  syncChildren(byId('tabs'), state.tabs, ({ id }) => id, create, update);
}

/** Whether the address bar holds something that the person has yet to send. */
let isAddressEdited = false;

function renderToolbar() {
  const address = inputById('address');
  address.readOnly = !isDriving();
  if (address.readOnly) isAddressEdited = false;
  const url = state.tabs.find(({ id }) => id === state.page)?.url ?? '';
  if (!isAddressEdited && address.value !== url) address.value = url;
  for (const id of ['previous', 'next', 'reload', 'show-keys', 'keys']) inputById(id).disabled = !isDriving();
}

function toggleTakeOver() {
  if (isDriving()) {
    send('handBack');
    return;
  }
  send('takeOver');
  gaze.page = '';
  sendGaze();
  hasAsked = true;
  renderToolbar();
}

function listenToToolbar() {
  const address = inputById('address');
  address.addEventListener('focus', () => address.select());
  address.addEventListener('input', () => {
    isAddressEdited = true;
  });
  address.addEventListener('keydown', ({ key }) => {
    if (key !== 'Escape') return;
    isAddressEdited = false;
    renderToolbar();
  });
  byId('toolbar').addEventListener('submit', (event) => {
    event.preventDefault();
    if (!isDriving()) return;
    showError('');
    send('navigate', { text: address.value });
    isAddressEdited = false;
  });
  for (const [id, index] of Object.entries({ previous: -1, reload: 0, next: 1 })) {
    byId(id).addEventListener('click', () => send('history', { index }));
  }
}

function start() {
  byId('pause').addEventListener('click', () => {
    send(isPaused() ? 'resume' : 'pause', { all: !inputById('only-this').checked });
  });
  byId('take').addEventListener('click', toggleTakeOver);
  byId('free').addEventListener('click', () => send('handBack'));
  document.addEventListener('visibilitychange', sendGaze);
  for (const id of ['sessions', 'tabs', 'picker']) moveByArrows(byId(id));
  listenToToolbar();
  listenToPointer();
  listenToKeys();
  listenToPopups();
  connect();
}
