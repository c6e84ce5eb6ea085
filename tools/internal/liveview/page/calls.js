// Lists the calls of all sessions, the newest first.

const MAX_CALLS = 200;
/** The states of a call that has no outcome yet. */
const UNDER_WAY = ['running', 'held', 'asking'];

/** @type {Map<number, HTMLElement>} */
const callRows = new Map();

function clearCalls() {
  callRows.clear();
  byId('calls').replaceChildren();
  showCalls([]);
}

/** @param {Call[]} calls those that are new or have changed */
function showCalls(calls) {
  const list = byId('calls');
  for (const call of calls) {
    const row = makeCallRow(call);
    const earlier = callRows.get(call.id);
    if (earlier) earlier.replaceWith(row);
    else list.prepend(row);
    callRows.set(call.id, row);
  }
  for (const [id, row] of callRows) {
    if (callRows.size <= MAX_CALLS) break;
    row.remove();
    callRows.delete(id);
  }
  list.hidden = callRows.size === 0;
  byId('no-calls').hidden = callRows.size > 0;
}

/** @param {Call} call @returns {HTMLElement} */
function makeCallRow(call) {
  const isOver = !UNDER_WAY.includes(call.state);
  const took = call.durationMs < 1000 ? `${call.durationMs} ms` : `${(call.durationMs / 1000).toFixed(1)} s`;
  const time = new Date(call.started).toLocaleTimeString(undefined, { hour12: false });
  const head = make(
    'div',
    'head',
    make('span', 'tool', call.tool),
    ' ',
    make('span', 'outcome', call.state),
    ' ',
    make('span', 'when', time),
  );
  const row = make('li', call.message ? 'failed' : '', head);
  row.dataset.state = call.state;
  row.classList.toggle('aiming', call.hasTarget && !isOver);
  const detail = [call.session, call.via && `in ${call.via}`, call.detail, isOver && took].filter(Boolean).join(' · ');
  if (detail) row.append(make('p', '', detail));
  if (call.message) row.append(make('p', 'reason', [call.code, call.message].filter(Boolean).join(': ')));
  return row;
}

function isCallAiming() {
  return byId('calls').querySelector('.aiming') !== null;
}
