// Tells whether the page is still working on what an action began.

/** Nodes that change by themselves, such as clocks. `idleCount` counts their changes outside any action.
 * @type {WeakMap<Node, {count: number, idleCount: number, at: number}>} */
const selfChanging = new WeakMap();
/** @type {Animation[]} */
let earlierAnimations = [];
/** @type {(Document | ShadowRoot)[]} */
let observedRoots = [];
let mutated = false;
/** When the document will have been left alone for long enough to count as still. */
let stillFrom = 0;
/** When this script will have been there for long enough to have seen a script of the page move something. */
const trustedFrom = performance.now() + FRAME_MS;
let downloadRequested = false;
/** @type {(() => void) | null} */
let onMutation = null;

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  const now = performance.now();
  noteMovement();
  for (const target of new Set(records.map((record) => record.target))) {
    const last = selfChanging.get(target);
    const run = last && now - last.at < 1200 ? last : { count: 0, idleCount: 0 };
    const count = run.count + 1;
    selfChanging.set(target, { count, idleCount: run.idleCount + (watch ? 0 : 1), at: now });
    if (count <= 3) mutated = true;
  }
  const areEffects = traceMutations(records, watch?.traces);
  if (areEffects) glanceSoon();
  if (mutated) onMutation?.();
}

function noteMovement() {
  stillFrom = performance.now() + 100;
}
addEventListener('scroll', noteMovement, { capture: true, passive: true });

/** Whether nothing can be moving: that takes an animation, changes or scrolling, which would have been seen.
 * @returns {boolean} */
function isStill() {
  const now = performance.now();
  // A page that has never set a timer or asked for a frame is unlikely to move things. The press is guarded anyway.
  const hasScheduledNothing = lastMark !== null && lastMark.timers === 0 && lastMark.frames === 0;
  const mayMoveUnseen = now <= trustedFrom && !hasScheduledNothing;
  return observedRoots.length === 1 && earlierAnimations.length === 0 && now > stillFrom && !mayMoveUnseen;
}

const mutations = new MutationObserver(noteMutations);
const EVERY_MUTATION = { subtree: true, childList: true, characterData: true, attributes: true };
mutations.observe(document, EVERY_MUTATION);

const pageNavigation = /** @type {any} */ (globalThis).navigation;
pageNavigation?.addEventListener('navigate', (/** @type {any} */ event) => {
  if (event.downloadRequest !== null) downloadRequested = true;
});

/** @param {ShadowRoot[]} roots */
function beginSettling(roots) {
  observedRoots = [document, ...roots];
  for (const root of roots) mutations.observe(root, EVERY_MUTATION);
  earlierAnimations = observedRoots.flatMap((root) => root.getAnimations());
  mutated = false;
  downloadRequested = false;
  markSchedulers();
}

// Timers and frame callbacks are numbered in sequence across worlds. A gap between two numbers that
// we draw shows that the page scheduled something, with no hook in the page's own world.
const ownDraws = { timers: 0, frames: 0 };
/** @type {{timers: number, frames: number} | null} */
let lastMark = null;

/** @returns {{timers: number, frames: number}} how many of each the page has scheduled since it began */
function scheduledSoFar() {
  const timer = setTimeout(() => {});
  const frame = requestAnimationFrame(() => {});
  clearTimeout(timer);
  cancelAnimationFrame(frame);
  ownDraws.timers++;
  ownDraws.frames++;
  return { timers: timer - ownDraws.timers, frames: frame - ownDraws.frames };
}

/** @returns {{timers: number, frame: boolean}} what the page scheduled since the last mark */
function markSchedulers() {
  const last = lastMark ?? { timers: 0, frames: 0 };
  lastMark = scheduledSoFar();
  return { timers: lastMark.timers - last.timers, frame: lastMark.frames > last.frames };
}

/** A wait that draws no timer number. @param {number} delay @returns {Promise<void>} */
function nextTask(delay = 0) {
  return /** @type {any} */ (globalThis).scheduler.postTask(() => {}, { delay });
}

/** Off-screen frames get no animation frames, hence the bound. @returns {Promise<unknown>} */
function nextFrame() {
  ownDraws.frames++;
  return Promise.race([new Promise((resolve) => requestAnimationFrame(resolve)), nextTask(self === top ? 1500 : 100)]);
}

const REVEALING_PROPERTY = /^(opacity|visibility|display|transform|translate|height|maxHeight)/;

/** Lets the page's queued work run. `busy` says to ask again; `timer` that the page has set one.
 * In a new document every timer is news. Those count only if the caller is patient or the page is still bare.
 * @param {boolean} patient
 * @returns {Promise<{busy: boolean, timer: boolean, download: boolean, external: string}>} */
async function pulse(patient) {
  // What has changed so far is done. Only what changes from here on shows that there is more to come.
  mutated = false;
  // After a click or a key, Chromium holds tasks back until it has drawn a frame. That wait is what lets the page's
  // resize and intersection observers answer, so the feature (DeferRendererTasksAfterInput) must stay on.
  await nextTask();
  await nextTask();
  const isNew = lastMark === null;
  const scheduled = markSchedulers();
  if (watch) watch.traces.timers += scheduled.timers;
  let timer = scheduled.timers > 0;
  if (isNew && timer && !patient) timer = flatText(bodyElement(), 100).length < 100;
  const wasResized = endSizeWatch();
  if (scheduled.frame || wasResized) {
    await nextFrame();
    await nextTask();
  }
  const begun = observedRoots
    .flatMap((root) => root.getAnimations())
    .filter(
      (animation) =>
        !earlierAnimations.includes(animation) &&
        isFiniteAnimation(animation, REVEALING_PROPERTY) &&
        !flatClosest(/** @type {KeyframeEffect} */ (animation.effect).target, isControl),
    );
  if (begun.length) {
    earlierAnimations.push(...begun);
    await Promise.race([Promise.allSettled(begun.map((animation) => animation.finished)), nextTask(500)]);
  }
  const busy = mutated || begun.length > 0;
  mutated = false;
  return { busy, timer, download: downloadRequested, external: endLinkGuard() };
}

/** Waits for a timer of the page to change something.
 * @param {number} limit milliseconds @returns {Promise<boolean>} whether it did */
async function awaitMutation(limit) {
  if (!mutated) {
    const mutation = new Promise((resolve) => {
      onMutation = () => resolve(null);
    });
    await Promise.race([mutation, nextTask(limit)]);
  }
  onMutation = null;
  return mutated;
}
