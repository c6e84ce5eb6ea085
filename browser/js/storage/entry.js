// The storage functions that Go may call.

/** @typedef {{name: string, value: string}} StorageItem */

/** @returns {Promise<boolean>} Whether the origin has files in its private file system. */
async function hasPrivateFiles() {
  if (!navigator.storage) return false;
  /** @type {any} */
  const root = await navigator.storage.getDirectory();
  return !(await root.keys().next()).done;
}

/** @param {string} name @param {string} argument JSON, as is the answer. @returns {Promise<string>} */
async function runStorage(name, argument) {
  /** @type {Record<string, (argument: any) => unknown>} */
  const callable = {
    databaseNames,
    readDatabase,
    writeDatabase,
    hasPrivateFiles,
    readSession: () => Object.keys(sessionStorage).map((key) => ({ name: key, value: sessionStorage.getItem(key) })),
    writeSession: (/** @type {StorageItem[]} */ items) => {
      for (const item of items) sessionStorage.setItem(item.name, item.value);
    },
  };
  try {
    return JSON.stringify({ value: (await callable[name](JSON.parse(argument))) ?? null });
  } catch (error) {
    return JSON.stringify({ failure: /** @type {Error} */ (error)?.message || String(error) });
  }
}
