// This runs on its own at the start of every document when forms must not be submitted. It keeps the page's
// handlers from hearing of a submission, since they could send the form by script. Navigations are stopped in Go.
{
  /** In a tab of the user's own, the guard holds only while an action has leased it. */
  const hasLapsed = () => {
    const { leaseEnd } = /** @type {{leaseEnd?: unknown}} */ (globalThis);
    return typeof leaseEnd === 'number' && Date.now() > leaseEnd;
  };

  /** @param {Event} event */
  const stopSubmission = (event) => {
    if (hasLapsed()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    dispatchEvent(new Event('submissionstopped'));
  };

  /** A router could take over the navigation of `form.submit()`, which fires no submit event.
   * @param {Event & {sourceElement?: Element | null}} event */
  const hideFormNavigation = (event) => {
    if (event.sourceElement instanceof HTMLFormElement && !hasLapsed()) event.stopImmediatePropagation();
  };

  /** A submit event does not leave its shadow root, so each root needs its own listener.
   * @param {ShadowRoot} root */
  const guardShadowRoot = (root) => {
    root.addEventListener('submit', stopSubmission, true);
    observer.observe(root, { childList: true, subtree: true });
  };

  /** Guards the open shadow roots at and under a node.
   * @param {Node} node */
  const guardTree = (node) => {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_ELEMENT);
    for (let at = /** @type {Node | null} */ (node); at; at = walker.nextNode()) {
      if (at instanceof Element && at.shadowRoot instanceof ShadowRoot) {
        guardShadowRoot(at.shadowRoot);
        guardTree(at.shadowRoot);
      }
    }
  };

  /** A root that is attached later shows in no mutation, but a field gets the focus before it is filled.
   * @param {Event} event */
  const guardFocusedRoots = (event) => {
    for (const at of event.composedPath()) {
      if (at instanceof ShadowRoot) guardShadowRoot(at);
    }
  };

  const guardDocument = () => guardTree(document);

  // Adding a listener that is there already changes nothing.
  const guardWindow = () => {
    addEventListener('submit', stopSubmission, true);
    addEventListener('focusin', guardFocusedRoots, true);
    addEventListener('DOMContentLoaded', guardDocument, true);
  };

  const observer = new MutationObserver((records) => {
    // `document.open()` removes the window's listeners.
    guardWindow();
    const added = new Set(records.flatMap((record) => [...record.addedNodes]));
    for (const node of added) {
      const cameWithParent = node.parentNode !== null && added.has(node.parentNode);
      if (!cameWithParent) guardTree(node);
    }
  });

  guardWindow();
  observer.observe(document, { childList: true, subtree: true });
  /** @type {{navigation?: EventTarget}} */ (globalThis).navigation?.addEventListener(
    'navigate',
    hideFormNavigation,
    true,
  );
}
