// Reads and writes an origin's IndexedDB databases in the shape of Playwright's storageState.

/**
 * @typedef {{keyPath?: string, keyPathArray?: string[]}} SavedKeyPath
 * @typedef {SavedKeyPath & {name: string, multiEntry: boolean, unique: boolean}} SavedIndex
 * @typedef {SavedKeyPath & {name: string, autoIncrement: boolean, indexes: SavedIndex[], records: any[]}} SavedStore
 * @typedef {{name: string, version: number, stores: SavedStore[]}} SavedDatabase
 */

/** How long, in milliseconds, an open page gets to let go of a database that is to be replaced. */
const RELEASE_WAIT = 3000;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function requestResult(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {IDBObjectStore | IDBIndex} source @returns {SavedKeyPath} */
function savedKeyPath({ keyPath }) {
  return Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };
}

/** @param {IDBObjectStore} store @returns {Omit<SavedStore, 'records'>} */
function storeShape(store) {
  const indexes = [...store.indexNames].map((name) => {
    const index = store.index(name);
    return { name, ...savedKeyPath(index), multiEntry: index.multiEntry, unique: index.unique };
  });
  return { name: store.name, autoIncrement: store.autoIncrement, ...savedKeyPath(store), indexes };
}

/** @param {string} field @param {unknown} value @param {Set<string>} lost @returns {object} */
function recordField(field, value, lost) {
  // Playwright reads a plain null as a field that is missing.
  if (value !== null && survivesJSON(value, new Set())) return { [field]: value };
  return { [`${field}Encoded`]: encodeStored(value, lost, new Map()) };
}

/** @param {IDBObjectStore} store @param {string[]} gaps @returns {Promise<SavedStore>} */
async function readStore(store, gaps) {
  const shape = storeShape(store);
  const [keys, values] = await Promise.all([requestResult(store.getAllKeys()), requestResult(store.getAll())]);
  /** @type {Set<string>} */
  const lost = new Set();
  const records = [];
  for (const [i, value] of values.entries()) {
    const key = store.keyPath === null ? recordField('key', keys[i], lost) : {};
    /** @type {any} */
    const record = { ...key, ...recordField('value', value, lost) };
    const isLostWhole = value !== undefined && record.valueEncoded?.v === 'undefined';
    if (!isLostWhole) records.push(record);
  }
  if (lost.size) gaps.push(`the ${[...lost].join(', ')} values in its store ${JSON.stringify(store.name)}`);
  return { ...shape, records };
}

/** @param {string} name @returns {Promise<{database: SavedDatabase, gaps: string[]}>} */
async function readDatabase(name) {
  const db = await requestResult(indexedDB.open(name));
  try {
    const names = [...db.objectStoreNames];
    /** @type {string[]} */
    const gaps = [];
    // One transaction gives all the stores as they were at one moment.
    const transaction = names.length ? db.transaction(names) : null;
    const stores =
      transaction && (await Promise.all(names.map((each) => readStore(transaction.objectStore(each), gaps))));
    return { database: { name, version: db.version, stores: stores ?? [] }, gaps };
  } finally {
    db.close();
  }
}

/** @param {Omit<SavedStore, 'records'>} store @returns {string} Equal texts mean equal keys and indexes. */
function storeSignature(store) {
  const path = (/** @type {SavedKeyPath} */ each) => each.keyPathArray ?? each.keyPath;
  const indexes = store.indexes.map((index) =>
    JSON.stringify([index.name, path(index), index.unique, index.multiEntry]),
  );
  return JSON.stringify([store.name, path(store), store.autoIncrement, indexes.sort()]);
}

/** @param {IDBDatabase} db @param {SavedDatabase} saved @returns {boolean} */
function hasShapeOf(db, saved) {
  const own = [...db.objectStoreNames].map((name) =>
    storeSignature(storeShape(db.transaction(name).objectStore(name))),
  );
  return db.version === saved.version && String(own.sort()) === String(saved.stores.map(storeSignature).sort());
}

/**
 * Replaces the records of the stores in one transaction, so that a failure changes nothing.
 * @param {IDBDatabase} db @param {SavedStore[]} stores @returns {Promise<unknown>}
 */
async function fillStores(db, stores) {
  if (!stores.length) return undefined;
  const transaction = db.transaction([...db.objectStoreNames], 'readwrite');
  try {
    for (const { name, records } of stores) {
      const store = transaction.objectStore(name);
      store.clear();
      for (const record of records) {
        const value = 'value' in record ? record.value : decodeStored(record.valueEncoded, new Map());
        store.add(value, record.key ?? decodeStored(record.keyEncoded, new Map()));
      }
    }
  } catch (error) {
    transaction.abort();
    throw error;
  }
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @param {SavedDatabase} saved @returns {Promise<void>} It leaves no database if it fails. */
async function createDatabase(saved) {
  const request = indexedDB.open(saved.name, saved.version);
  request.onupgradeneeded = () => {
    for (const { name, autoIncrement, keyPath, keyPathArray, indexes } of saved.stores) {
      const store = request.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
      for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
    }
  };
  const db = await requestResult(request);
  try {
    await fillStores(db, saved.stores);
  } catch (error) {
    indexedDB.deleteDatabase(saved.name);
    throw error;
  } finally {
    db.close();
  }
}

/**
 * Asks open pages to close a database, by an upgrade that is never carried out. A deletion could not be taken back,
 * and would strike whenever the last page let go.
 * @param {IDBDatabase} db @returns {Promise<unknown>}
 */
function awaitRelease(db) {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(db.name, db.version + 1);
    request.onupgradeneeded = () => request.transaction?.abort();
    request.onerror = resolve;
    request.onblocked = () => {
      const message = 'an open page holds another version of it. Close the pages of that site, and load the file again';
      setTimeout(() => reject(new Error(message)), RELEASE_WAIT);
    };
  });
}

/** @param {SavedDatabase} saved @returns {Promise<void>} */
async function writeDatabase(saved) {
  if ((await databaseNames()).includes(saved.name)) {
    const db = await requestResult(indexedDB.open(saved.name));
    try {
      // This way works while the site's page has the database open.
      if (hasShapeOf(db, saved)) {
        await fillStores(db, saved.stores);
        return;
      }
    } finally {
      db.close();
    }
    // A trial under another name keeps a bad file from costing the database that is there.
    const trial = `${saved.name} ${Math.random()}`;
    await createDatabase({ ...saved, name: trial });
    await requestResult(indexedDB.deleteDatabase(trial));
    await awaitRelease(db);
    await requestResult(indexedDB.deleteDatabase(saved.name));
  }
  await createDatabase(saved);
}

/** @returns {Promise<string[]>} */
async function databaseNames() {
  return (await indexedDB.databases()).map(({ name }) => name ?? '');
}
