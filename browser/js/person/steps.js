// Turns a person's input into steps. A step is reported as its input begins, since the page may be gone a moment
// later, and is amended or withdrawn when the rest of the gesture shows what it was.

/** @typedef {{id: string, el: Element, tool: string, args: Record<string, any>, secret?: string,
 *   tentative?: boolean}} PersonStep */

/** The document's latest steps, the newest last. @type {PersonStep[]} */
const personSteps = [];
const MAX_REMEMBERED_STEPS = 50;
/** Reports that wait for the server to reach a new document. @type {string[]} */
const unsentReports = [];
const MAX_UNSENT_REPORTS = 1000;
/** How long after the latest report the server is waited for, in milliseconds. */
const SERVER_WAIT = 30_000;
let sendTimer = 0;

/** @param {number} deadline */
function sendReports(deadline) {
  clearTimeout(sendTimer);
  const send = /** @type {any} */ (globalThis).reportStep;
  if (send) for (const report of unsentReports.splice(0)) send(report);
  else if (performance.now() < deadline) sendTimer = setTimeout(sendReports, 20, deadline);
}

/** @param {Record<string, unknown>} report */
function reportToServer(report) {
  const frame = self === top ? '' : location.href;
  if (unsentReports.length < MAX_UNSENT_REPORTS) unsentReports.push(JSON.stringify({ ...report, frame }));
  else unsentReports[MAX_UNSENT_REPORTS] = JSON.stringify({ gap: 'input to a page that the recorder could not reach' });
  sendReports(performance.now() + SERVER_WAIT);
}

/** @param {PersonStep} step @param {Record<string, unknown>} more */
function reportStepOf({ id, el, tool, args, secret, tentative }, more) {
  const field = secret ? fieldName(fieldOf(el)) : '';
  reportToServer({ id, tool, arguments: args, secret, field, tentative, ...more });
}

/** @param {Omit<PersonStep, 'id'>} fields @returns {PersonStep} */
function addStep(fields) {
  const step = { ...fields, id: crypto.getRandomValues(new Uint32Array(2)).join('-') };
  forgetScrolling();
  forgetHovering();
  personSteps.push(step);
  if (personSteps.length > MAX_REMEMBERED_STEPS) personSteps.shift();
  reportStepOf(step, { sight: sight() });
  return step;
}

/** @param {PersonStep} step @param {Partial<PersonStep>} changes */
function amendStep(step, changes) {
  const isNews = changes.tool !== undefined;
  // A step of another frame or tab may have come between. Only news then makes a step of its own.
  reportStepOf(Object.assign(step, changes), { amends: !isNews });
}

/** Withdraws a step, if it is the latest. @param {PersonStep | undefined} step */
function withdrawStep(step) {
  if (!step || step !== personSteps.at(-1)) return;
  personSteps.pop();
  reportToServer({ id: step.id, amends: true });
}

/** Says what the person did that no step can repeat. @param {string} gap */
function reportGap(gap) {
  reportToServer({ gap });
}

/** @param {Element} el @returns {string} */
function targetFor(el) {
  return recordedSelector(numberOf(el), '');
}

/** @returns {(event: Event) => void} */
function personRecorder() {
  /** @type {Record<string, (event: any, el: Element) => void>} */
  const handlers = {
    pointerdown: onPersonPress,
    pointerover: onPersonHover,
    wheel: onPersonScroll,
    pointerup: onPersonRelease,
    click: onPersonClick,
    dblclick: onPersonDoubleClick,
    contextmenu: onPersonMenu,
    dragstart: onPersonDragStart,
    drop: onPersonDrop,
    dragend: onPersonDragEnd,
    keydown: onPersonKeyDown,
    keyup: onPersonKeyUp,
    beforeinput: onPersonEdit,
    input: onPersonInput,
    cancel: onPersonCancel,
  };
  return (event) => {
    const el = innermostTarget(event);
    if (!el) return;
    try {
      if (event.isTrusted) handlers[event.type](event, el);
      else onScriptedEvent(event, el);
    } catch (error) {
      reportGap(`a ${event.type} event on <${el.localName}>, which could not be described (${error})`);
    }
  };
}
