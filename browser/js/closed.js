// Closed shadow roots. Only CDP can find one, so the script names likely hosts and Go hands back their roots.

/** The entry points that need the whole tree. They wait until Go has looked into the likely hosts. */
const TREE_READERS = new Set([
  'beginSweeps',
  'beginWatch',
  'boxedControls',
  'describeLinks',
  'endWatch',
  'findFirst',
  'findUsable',
  'observeText',
  'outline',
  'presenceOf',
  'pressedAt',
  'pressedByKey',
  'proposeRecipe',
  'readRows',
  'readText',
  'searchControls',
  'serialize',
  'showsText',
  'startListing',
  'surveyConsent',
]);

/** Besides custom elements, only these tags may have a shadow root. */
const BLOCK_HOSTS = 'div,section,article,aside,main,nav,header,footer,blockquote,body';
const TEXT_HOSTS = 'span,p,h1,h2,h3,h4,h5,h6';
/** No selector matches custom elements, so this one rules out the commonest others. */
const UNCOMMON_TAGS = ':not(span,a,div,p,li,code,td,tr,em,dd,dt,dl,ul,path,svg,img,i,b,strong,button,option,input)';
/** In a tree with at most this many elements, every possible host is looked into. */
const SMALL_TREE = 200;
/** In a tree with more than this many, the search for plain hosts would slow every call, and is kept to divs. */
const HUGE_TREE = 5000;
const MAX_HOSTS_AT_ONCE = 2000;

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
let hasClosedRoots = false;

/** The state in which each host was last looked into. @type {WeakMap<Element, string>} */
const inspectedHosts = new WeakMap();
/** Hosts that have given themselves away, by a listener or a frame inside. @type {Set<Element>} */
const provenHosts = new Set();

/** The likely hosts, or null once the tree has changed. @type {Element[] | null} */
let likelyHosts = null;
const treeObserver = new MutationObserver(forgetLikelyHosts);

function forgetLikelyHosts() {
  likelyHosts = null;
  treeObserver.disconnect();
}

/** Whether a block's own children can't account for what it draws.
 * @param {Element} el @returns {boolean} */
function looksHollow(el) {
  const child = el.firstElementChild;
  if (child) return !child.checkVisibility() && el.checkVisibility();
  return !/\S/.test(el.textContent ?? '') || (el.checkVisibility() && !textBox(el));
}

/** Adds the likely hosts of a tree and of the shadow trees in it.
 * @param {Document | ShadowRoot} root @param {Element[]} found */
function gatherLikelyHosts(root, found) {
  treeObserver.observe(root, { childList: true, subtree: true });
  const size = root === document ? document.getElementsByTagName('*').length : SMALL_TREE + 1;
  /** @param {Iterable<Element>} hosts @param {(el: Element) => boolean} isLikely */
  const gather = (hosts, isLikely) => {
    for (const el of hosts) {
      if (el.shadowRoot) gatherLikelyHosts(el.shadowRoot, found);
      else if (isLikely(el)) found.push(el);
    }
  };
  const uncommon = [...root.querySelectorAll(UNCOMMON_TAGS)];
  const custom = uncommon.filter((el) => el instanceof HTMLElement && bare(el).localName.includes('-'));
  gather(custom, () => true);
  if (size <= SMALL_TREE) {
    gather(root.querySelectorAll(`${BLOCK_HOSTS},${TEXT_HOSTS}`), () => true);
  } else if (size <= HUGE_TREE) {
    // An id is how a script most often gets hold of a plain element.
    gather(root.querySelectorAll(`:is(${TEXT_HOSTS}):is(:empty, [id])`), (el) => el.hasAttributes());
    gather(root.querySelectorAll(BLOCK_HOSTS), (el) => el.hasAttribute('id') || looksHollow(el));
  } else {
    gather(root.querySelectorAll('div[id], div:empty'), () => true);
  }
}

/** What changes when an element gains a shadow root, which no observer reports.
 * @param {Element} el @returns {string} */
function hostState(el) {
  const { width, height } = el.getBoundingClientRect();
  if (el.localName.includes('-')) return `${matches(el, ':defined')} ${height > 0}`;
  if (!width || !height) return '';
  return el.firstElementChild ? 'drawn' : `${Math.round(height)}`;
}

/** @returns {Element[]} the likely hosts that Go has not looked into as they are now */
function uninspectedHosts() {
  if (!likelyHosts) {
    likelyHosts = [];
    gatherLikelyHosts(document, likelyHosts);
  }
  const changed = likelyHosts.filter((el) => {
    const state = hostState(el);
    return state !== '' && state !== inspectedHosts.get(el);
  });
  return [...provenHosts, ...changed].slice(0, MAX_HOSTS_AT_ONCE);
}

/** @returns {Element[]} the uninspected hosts, which from here on count as inspected */
function takeHosts() {
  const hosts = uninspectedHosts();
  provenHosts.clear();
  for (const host of hosts) inspectedHosts.set(host, hostState(host));
  return hosts;
}

/** Notes the hosts around a node that CDP has named.
 * @param {Node} node */
function noteHostsAround(node) {
  for (let root = node.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
    if (!root.host.shadowRoot) provenHosts.add(root.host);
  }
}

/** The addresses of the frames in roots that hold no form field, as a challenge's widget does not.
 * @param {...ShadowRoot} roots @returns {string[]} */
function widgetFrames(...roots) {
  return roots
    .filter((root) => !root.querySelector('input:not([type=hidden],[type=checkbox]), select'))
    .flatMap((root) => [...root.querySelectorAll('iframe')].map((frame) => frame.src));
}

/** Makes closed roots part of the tree, except for challenge widgets.
 * @param {string[]} challenges addresses of frames @param {boolean} noSubmit @param {...ShadowRoot} roots */
function adoptRoots(challenges, noSubmit, ...roots) {
  for (const root of roots) {
    if (widgetFrames(root).some((address) => challenges.includes(address))) continue;
    if (!hasClosedRoots) seeThroughClosedRoots();
    hasClosedRoots = true;
    closedRoots.set(root.host, root);
    // The script that stops submissions elsewhere can't reach in here.
    if (noSubmit) root.addEventListener('submit', stopSubmission, true);
  }
  forgetLikelyHosts();
}

/** @param {Event} event */
function stopSubmission(event) {
  // In a tab of the user's own, their forms go on working, also when the server is gone.
  if (/** @type {any} */ (globalThis).isUsersTab === true && !early.isWatched) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  dispatchEvent(new Event('submissionstopped'));
}

/** @param {object} prototype @param {string} name @param {(node: any) => unknown} fallback for a getter's null */
function extendGetter(prototype, name, fallback) {
  const original = Object.getOwnPropertyDescriptor(prototype, name)?.get;
  Object.defineProperty(prototype, name, {
    get() {
      return original?.call(this) ?? fallback(this);
    },
  });
}

/** @param {Element | Text} node @returns {HTMLSlotElement | null} */
function closedSlotOf(node) {
  const host = bare(node).parentElement;
  const slots = (host && closedRoots.get(host)?.querySelectorAll('slot')) ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? null;
}

/** The element inside closed roots that an event went to, where the browser names only their host.
 * @param {Event} event @param {Element} host @returns {Element} */
function innerTarget(event, host) {
  const root = host.shadowRoot;
  // A click that a key or a label has caused has no place.
  const hasPlace = event instanceof MouseEvent && (event.type !== 'click' || event.detail > 0);
  const inner = hasPlace ? root?.elementFromPoint(event.clientX, event.clientY) : root?.activeElement;
  return inner && inner.getRootNode() === root ? innerTarget(event, inner) : host;
}

/** Lets all of this script treat adopted roots as open ones. The prototypes are this world's, not the page's. */
function seeThroughClosedRoots() {
  extendGetter(Element.prototype, 'shadowRoot', (el) => closedRoots.get(el) ?? null);
  extendGetter(Element.prototype, 'assignedSlot', closedSlotOf);
  extendGetter(Text.prototype, 'assignedSlot', closedSlotOf);
  const composedPath = Event.prototype.composedPath;
  Event.prototype.composedPath = function () {
    const path = composedPath.call(this);
    const host = path[0];
    if (!(host instanceof Element) || !closedRoots.has(host)) return path;
    const inside = [];
    for (let at = innerTarget(this, host); at !== host; at = flatParent(at) ?? host) inside.push(at);
    return [...inside, ...path];
  };
}
