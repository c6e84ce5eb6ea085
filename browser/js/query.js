// Runs selectors that Go has parsed.

/**
 * @typedef {{op: string, value: string, ignoreCase?: boolean, flags?: string}} TextMatch
 * @typedef {{combinator: string, compound: string}} CssPart
 * @typedef {{engine: string, value: string, chains?: CssPart[][], text?: TextMatch,
 *   states?: Record<string, boolean>, level?: number, includeHidden?: boolean, index: number,
 *   row?: RowShape & {texts: RowText[]}}} SelectorStep
 */

/** @param {TextMatch} match @returns {(text: string) => boolean} */
function textTest(match) {
  if (match.op === 'regex') {
    const pattern = new RegExp(match.value, match.flags);
    return (text) => text.search(pattern) >= 0;
  }
  const fold = (/** @type {string} */ text) => (match.ignoreCase ? text.toLowerCase() : text);
  const wanted = fold(squeeze(match.value));
  if (match.op === '*=') return (text) => fold(text).includes(wanted);
  if (match.op === '^=') return (text) => fold(text).startsWith(wanted);
  if (match.op === '$=') return (text) => fold(text).endsWith(wanted);
  return (text) => fold(text) === wanted;
}

/** Matches right to left, so that descendant and child combinators cross shadow boundaries.
 * @param {Element} el @param {CssPart[]} chain @param {number} index @param {ParentNode} scope @returns {boolean} */
function matchesChain(el, chain, index, scope) {
  const { combinator, compound } = chain[index];
  if (compound === ':scope' ? el !== scope : !matches(el, compound)) return false;
  if (index === 0) return true;
  const sideways = combinator === '+' || combinator === '~';
  const step = (/** @type {Element} */ at) => (sideways ? bare(at).previousElementSibling : composedParent(at));
  for (let at = step(el); at; at = step(at)) {
    if (matchesChain(at, chain, index - 1, scope)) return true;
    if (combinator === '>' || combinator === '+') break;
  }
  return false;
}

/** @param {ParentNode} scope @param {SelectorStep} step @returns {Element[]} */
function queryCss(scope, step) {
  const light = [...scope.querySelectorAll(step.value)];
  const all = deepElements(scope);
  if (!(scope instanceof Element && scope.shadowRoot) && !all.some((el) => el.shadowRoot)) return light;
  const known = new Set(light);
  return all.filter(
    (el) =>
      known.has(el) ||
      (el.getRootNode() !== /** @type {Node} */ (scope).getRootNode() &&
        step.chains?.some((chain) => matchesChain(el, chain, chain.length - 1, scope))),
  );
}

/** @type {Record<string, (el: Element) => boolean | null>} */
const STATE_READERS = {
  checked: checkedState,
  disabled: isDisabled,
  expanded: expandedState,
  pressed: (el) => ariaFlag(el, 'aria-pressed'),
  selected: (el) => (el instanceof HTMLOptionElement ? el.selected : ariaFlag(el, 'aria-selected')),
};

/** @param {Element} el @param {string} role @returns {boolean} */
function hasRole(el, role) {
  const own = roleOf(el);
  if (own) return own === role || (role === 'summary' && el.localName === role);
  // A snapshot prints the tag of a control that has no role; people call a password field a textbox.
  if (el instanceof HTMLInputElement) return role === 'input' || role === (el.type === 'file' ? 'button' : 'textbox');
  return el.localName === role && takesGestures(el);
}

/** A snapshot prints the tag of a clickable with no role. The listeners of one that was drawn since then are not known,
 * so its tag and its whole name must do.
 * @param {ParentNode} scope @param {string} tag @param {TextMatch} match @returns {Element[]} */
function redrawnClickables(scope, tag, match) {
  const test = textTest(match);
  const found = deepElements(scope).filter(
    (el) => el.localName === tag && !roleOf(el) && isVisible(el) && test(printedName(el)),
  );
  return found.filter((el, i) => !found[i + 1] || !flatContains(el, found[i + 1]));
}

/** @param {ParentNode} scope @param {SelectorStep} step @returns {Element[]} */
function queryRole(scope, step) {
  let found = deepElements(scope).filter(
    (el) =>
      hasRole(el, step.value) &&
      (step.includeHidden || (isRendered(el) && getComputedStyle(el).visibility === 'visible') || standIn(el) !== el) &&
      (!step.level || step.level === Number(el.getAttribute('aria-level') ?? el.localName.slice(1))) &&
      Object.entries(step.states ?? {}).every(([state, wanted]) => Boolean(STATE_READERS[state](el)) === wanted),
  );
  const match = step.text;
  if (match) {
    const names = found.map((el) => nameOf(el) || printedName(el));
    const named = (/** @type {TextMatch} */ by) => {
      const test = textTest(by);
      return found.filter((_, i) => test(names[i]));
    };
    const exact = named(match);
    const matched = exact.length || match.op !== 'auto' ? exact : named({ ...match, op: '*=', ignoreCase: true });
    // A recording may hold a name with its echoes, as in "CodeCode".
    const verbatimTest = textTest(match);
    found = matched.length ? matched : found.filter((el) => verbatimTest(nameOf(el, true)));
  }
  if (!found.length && match) return redrawnClickables(scope, step.value, match);
  const exposed = found.filter((el) => !flatClosest(el, (at) => at.getAttribute('aria-hidden') === 'true'));
  // What a snapshot lists must be reachable, so aria-hidden only gives way to another match.
  return exposed.length && !step.includeHidden ? exposed : found.filter((el) => step.includeHidden || isListed(el));
}

/** The innermost elements whose text matches.
 * @param {ParentNode} scope @param {TextMatch} match @returns {Element[]} */
function queryText(scope, match) {
  const test = textTest(match);
  /** @type {Element[]} */
  const found = [];
  /** @param {Element} el @returns {string} */
  const visit = (el) => {
    if (UNRENDERED.has(el.localName)) return '';
    const before = found.length;
    let text = el instanceof HTMLInputElement && roleOf(el) === 'button' ? el.value : '';
    let ownMatch = false;
    for (const child of flatChildren(el)) {
      if (child instanceof Element) {
        text += child.localName === 'br' ? ' ' : visit(child);
      } else if (child instanceof Text) {
        text += child.data;
        ownMatch ||= match.op === '=' && test(squeeze(child.data));
      }
    }
    if (found.length === before && !(el instanceof HTMLSlotElement) && (ownMatch || (text && test(squeeze(text))))) {
      found.push(el);
    }
    return text;
  };
  visit(scope instanceof Element ? scope : bodyElement());
  return found;
}

/** @param {ParentNode} scope @param {string} path @returns {Element[]} */
function queryXPath(scope, path) {
  const relative = scope instanceof Element && path.startsWith('/') ? `.${path}` : path;
  const result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i)).filter(
    (node) => node instanceof Element,
  );
}

/** @param {ParentNode} scope @param {SelectorStep} step @returns {Element[]} */
function queryStep(scope, step) {
  try {
    if (step.engine === 'role') return queryRole(scope, step);
    if (step.engine === 'xpath') return queryXPath(scope, step.value);
    return step.text ? queryText(scope, step.text) : queryCss(scope, step);
  } catch (error) {
    if (!(error instanceof DOMException || error instanceof SyntaxError || error instanceof TypeError)) throw error;
    throw new Refusal(
      'invalid_selector',
      `the ${step.engine} selector is not valid (${error.message}). Correct it, or use a ref from snapshot`,
    );
  }
}

/** @param {SelectorStep[]} steps @param {ParentNode} scope @returns {Element[]} */
function queryAll(steps, scope = document) {
  let found = [scope];
  for (const step of steps) {
    if (step.engine === 'nth') {
      const index = step.index < 0 ? found.length + step.index : step.index;
      found = found.filter((_, i) => i === index);
    } else if (step.row) {
      found = inRowShowing(/** @type {Element[]} */ (found), step.row);
    } else {
      found = [...new Set(found.flatMap((at) => queryStep(at, step)))];
    }
  }
  return found.filter((node) => node instanceof Element);
}

/** @param {SelectorStep[]} steps @param {boolean} prefersShown whether hidden matches give way to those on show
 * @returns {{node: number, count: number, taken: string}} */
function findFirst(steps, prefersShown = false) {
  const all = queryAll(steps);
  const shown = prefersShown ? all.filter((el) => isVisible(standIn(el))) : [];
  const found = shown.length ? shown : all;
  return { node: found.length ? numberOf(found[0]) : 0, count: found.length, taken: nameFirstMatch(found) };
}

/** `attached` and `visible` are about the first match. `shown` is the place of the first that is visible, or -1.
 * @param {SelectorStep[]} steps @returns {{attached: boolean, visible: boolean, shown: number}} */
function presenceOf(steps) {
  const all = queryAll(steps);
  const shown = all.findIndex(isVisible);
  return { attached: all.length > 0, visible: shown === 0, shown };
}

/** Tells the first of several matches from the others.
 * @param {Element[]} found @returns {string} */
function nameFirstMatch(found) {
  if (found.length < 2) return '';
  const [first, second] = found;
  const context = printedName(first) === printedName(second) ? contextOf(first, [second]) : '';
  return context ? `${mention(first)} context=${JSON.stringify(context)}` : mention(first);
}
