// Recognises what changes by itself, such as a clock or a spinner, so that it is not put down to an action.

/** The longest pause between two ticks of a clock, in milliseconds. */
const MAX_TICK_GAP = 1500;

/** @type {WeakMap<Node, {shape: string, idleTicks: number, at: number}>} */
const clocks = new WeakMap();

/** @param {string} text @returns {string} */
function withoutNumbers(text) {
  return text.replace(/\d+/g, '0');
}

/** What stays the same from one tick of a clock to the next, or '' for a change that no clock makes.
 * @param {MutationRecord} record @returns {string} */
function tickShape({ target, attributeName }) {
  if (attributeName) return `@${attributeName}`;
  if (target instanceof Element) {
    const parts = bare(target).children;
    if (parts.length > 8 || [...parts].some((part) => bare(part).firstElementChild)) return '';
  }
  const text = target.textContent ?? '';
  return text.length <= 200 && /\d/.test(text) ? withoutNumbers(text) : '';
}

/** Learns from a batch of mutations, and says whether all of them are ticks of known clocks.
 * @param {MutationRecord[]} records @param {boolean} isIdle whether no input can have caused them @returns {boolean} */
function noteTicks(records, isIdle) {
  if (records.length > 100) return false;
  const now = performance.now();
  const latest = new Map(records.map((record) => [record.target, record]));
  for (const [target, record] of latest) {
    const shape = tickShape(record);
    const last = clocks.get(target);
    const earlierTicks = shape && last?.shape === shape && now - last.at < MAX_TICK_GAP ? last.idleTicks : 0;
    clocks.set(target, { shape, idleTicks: earlierTicks + (isIdle ? 1 : 0), at: now });
  }
  return [...latest.keys()].every(isClock);
}

/** @param {Node} node @returns {boolean} */
function isClock(node) {
  return (clocks.get(node)?.idleTicks ?? 0) >= 2;
}

/** Whether a node has changed many times in a row. If that began with the action, it shows the action's progress.
 * @param {Node} node @returns {boolean} */
function isRestless(node) {
  const run = selfChanging.get(node);
  return run !== undefined && run.count > 12 && run.idleCount > 0;
}

/** Whether a text keeps changing by itself, and the input has not touched it.
 * @param {SeenText} text @returns {boolean} */
function isTicking({ node, parent }) {
  const around = [node, parent, bare(parent).parentNode ?? parent];
  if (around.some((at) => watch?.traces.changedByInput.has(at))) return false;
  if ([node, parent].some(isRestless)) return true;
  // An element that only spins or blinks may still be given new text.
  return around.some((at) => isClock(at) && !clocks.get(at)?.shape.startsWith('@'));
}
