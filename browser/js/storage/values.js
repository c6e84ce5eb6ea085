// IndexedDB's keys and values, as Playwright's storageState spells them.

/** @type {Record<string, any>} */
const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

/** The values that JSON lacks, by the names that they are stored under. */
const NAMED_VALUES = Object.entries({ undefined, null: null, NaN, Infinity, '-Infinity': -Infinity, '-0': -0 });

/** @param {unknown} value @returns {string} The name of its class, such as Date. */
function storedKind(value) {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

/** @param {any} value @param {Set<unknown>} seen @returns {boolean} Whether JSON keeps it exactly. */
function survivesJSON(value, seen) {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return true;
  if (seen.has(value)) return false;
  seen.add(value);
  const kind = storedKind(value);
  if (kind !== 'Array' && kind !== 'Object') return false;
  return (kind === 'Array' ? [...value] : Object.values(value)).every((item) => survivesJSON(item, seen));
}

/** @param {ArrayBufferLike} buffer @param {number} [start] @param {number} [length] @returns {string} */
function bufferToBase64(buffer, start, length) {
  return btoa(Array.from(new Uint8Array(buffer, start, length), (byte) => String.fromCharCode(byte)).join(''));
}

/** @param {string} text @returns {ArrayBuffer} */
function bufferFromBase64(text) {
  return Uint8Array.from(atob(text), (char) => char.charCodeAt(0)).buffer;
}

/**
 * Encodes a value. What the format has no spelling for becomes undefined, and its kind is added to lost.
 * @param {any} value @param {Set<string>} lost @param {Map<unknown, number>} ids @returns {any}
 */
function encodeStored(value, lost, ids) {
  const named = NAMED_VALUES.find(([, known]) => Object.is(known, value));
  if (named) return { v: named[0] };
  if (typeof value === 'bigint') return { bi: String(value) };
  if (typeof value !== 'object') return value;
  if (ids.has(value)) return { ref: ids.get(value) };
  const kind = storedKind(value);
  if (kind === 'Date') return { d: value.toJSON() ?? 'Invalid Date' };
  if (kind === 'RegExp') return { r: { p: value.source, f: value.flags } };
  if (kind === 'Error') return { e: { n: value.name, m: value.message, s: value.stack } };
  if (kind === 'ArrayBuffer') return { ab: { b: bufferToBase64(value) } };
  const k = Object.keys(TYPED_ARRAYS).find((code) => TYPED_ARRAYS[code].name === kind);
  if (k) return { ta: { b: bufferToBase64(value.buffer, value.byteOffset, value.byteLength), k } };
  if (!['Array', 'Set', 'Map', 'Object'].includes(kind)) {
    lost.add(kind);
    return { v: 'undefined' };
  }
  const id = ids.size + 1;
  ids.set(value, id);
  const encode = (/** @type {unknown} */ item) => encodeStored(item, lost, ids);
  if (kind === 'Array') return { a: Array.from(value, encode), id };
  if (kind === 'Set') return { s: Array.from(value, encode), id };
  if (kind === 'Map') return { m: [...value].map(([key, item]) => ({ k: encode(key), v: encode(item) })), id };
  return { o: Object.entries(value).map(([key, item]) => ({ k: key, v: encode(item) })), id };
}

/** @param {any} encoded @param {Map<number, unknown>} byID @returns {any} */
function decodeStored(encoded, byID) {
  if (encoded === null || typeof encoded !== 'object') return encoded;
  if ('v' in encoded) return NAMED_VALUES.find(([name]) => name === encoded.v)?.[1];
  if ('ref' in encoded) return byID.get(encoded.ref);
  if ('bi' in encoded) return BigInt(encoded.bi);
  if ('d' in encoded) return new Date(encoded.d ?? NaN);
  if ('r' in encoded) return new RegExp(encoded.r.p, encoded.r.f);
  if ('e' in encoded) return Object.assign(new Error(encoded.e.m), { name: encoded.e.n, stack: encoded.e.s });
  if ('ab' in encoded) return bufferFromBase64(encoded.ab.b);
  if ('ta' in encoded) return new TYPED_ARRAYS[encoded.ta.k](bufferFromBase64(encoded.ta.b));
  return decodeCollection(encoded, byID);
}

/**
 * Notes a collection under its id before it is filled, since it may hold itself.
 * @param {any} encoded @param {Map<number, unknown>} byID @returns {unknown}
 */
function decodeCollection(encoded, byID) {
  /** @type {Record<string, any>} */
  const empty = { a: [], s: new Set(), m: new Map(), o: Object.create(null) };
  const tag = Object.keys(empty).find((each) => each in encoded);
  if (!tag) throw new Error('a value is encoded in an unknown way');
  const collection = empty[tag];
  byID.set(encoded.id, collection);
  for (const item of encoded[tag]) {
    if (tag === 'a') collection.push(decodeStored(item, byID));
    if (tag === 's') collection.add(decodeStored(item, byID));
    if (tag === 'm') collection.set(decodeStored(item.k, byID), decodeStored(item.v, byID));
    if (tag === 'o') collection[item.k] = decodeStored(item.v, byID);
  }
  return collection;
}
