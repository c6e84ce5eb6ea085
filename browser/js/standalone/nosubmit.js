// Runs on its own at the start of every document when forms must not be submitted.
// It keeps the page's submit handlers from sending a form by script. Navigations are stopped in Go.
{
  /** @type {WeakSet<EventTarget>} */
  const guarded = new WeakSet();
  /** @param {EventTarget} root */
  const guard = (root) => {
    if (guarded.has(root)) return;
    guarded.add(root);
    root.addEventListener('submit', (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      dispatchEvent(new Event('submissionstopped'));
    }, true);
  };
  guard(window);
  // A submit event does not leave its shadow root, but a field gets the focus before it is filled.
  addEventListener('focusin', (event) => event.composedPath().filter((at) => at instanceof ShadowRoot).forEach(guard), true);
}
