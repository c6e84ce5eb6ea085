// Gives a tab the sessionStorage of a loaded state, before the first script of its first page on that origin.

/** @param {string} origin @param {{name: string, value: string}[]} items */
function seedSession(origin, items) {
  if (self !== top || location.origin !== origin) return;
  // The script's removal may come too late for a page that clears its storage and leaves at once.
  if (/** @type {any} */ (self).navigation?.activation?.from) return;
  for (const { name, value } of items) sessionStorage.setItem(name, value);
}
