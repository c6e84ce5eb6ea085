// Keeps a socket to the server open, and passes its messages on.

const SILENCE_LIMIT = 12_000;
const FIRST_RETRY = 250;
const LONGEST_RETRY = 2000;

/** @type {WebSocket | null} */
let socket = null;
/** @type {'connecting' | 'open' | 'lost' | 'expired'} */
let connection = 'connecting';
let retryDelay = FIRST_RETRY;
let silenceTimer = 0;

/** What the person has chosen to look at. With no page, the view follows the current one. */
const gaze = { session: '', page: '' };

/** An id that outlasts a reload, so that a take-over does. */
const person = (() => {
  const fresh = crypto.getRandomValues(new Uint32Array(4)).join('-');
  try {
    sessionStorage.person ??= fresh;
    return String(sessionStorage.person);
  } catch {
    // The browser's settings forbid storage.
    return fresh;
  }
})();

function connect() {
  const address = new URL(`socket${location.search}`, location.href);
  address.protocol = location.protocol.replace('http', 'ws');
  address.searchParams.set('person', person);
  const opened = new WebSocket(address);
  socket = opened;
  expectMessage();
  opened.onopen = () => {
    retryDelay = FIRST_RETRY;
    clearCalls();
    sendGaze();
  };
  opened.onmessage = (event) => {
    expectMessage();
    receive(JSON.parse(event.data));
  };
  opened.onclose = reconnect;
}

/** A connection can die without closing, as when a phone changes networks. */
function expectMessage() {
  clearTimeout(silenceTimer);
  silenceTimer = setTimeout(reconnect, SILENCE_LIMIT);
}

function reconnect() {
  if (!socket) return;
  clearTimeout(silenceTimer);
  socket.onclose = null;
  socket.onmessage = null;
  socket.close();
  socket = null;
  if (connection !== 'expired') connection = 'lost';
  render();
  setTimeout(connect, retryDelay);
  retryDelay = Math.min(retryDelay * 2, LONGEST_RETRY);
  checkToken();
}

/** A socket does not say why it was refused. */
async function checkToken() {
  const answer = await fetch(location.href, { method: 'HEAD' }).catch(() => null);
  if (answer?.status !== 401) return;
  connection = 'expired';
  render();
}

/** @param {any} message */
function receive(message) {
  switch (message.type) {
    case 'state':
      connection = 'open';
      state = message;
      render();
      break;
    case 'calls':
      showCalls(message.calls);
      break;
    case 'picture':
      showPicture(message);
      break;
    case 'target':
      showTarget(message.box);
      break;
    case 'picker':
      showPicker(message.kind, message.options);
      break;
    case 'error':
      showError(message.message);
      render();
      break;
  }
}

/** Sends a command about the session and the page in view.
 * @param {string} type @param {object} [fields] */
function send(type, fields) {
  if (socket?.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify({ type, session: state.session, page: state.page, ...fields }));
}

function sendGaze() {
  send('look', { ...gaze, visible: !document.hidden });
}
