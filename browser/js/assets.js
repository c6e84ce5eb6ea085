// Finds and reads the files that a page shows or links to.

/** Finds the address of what an element shows or links to.
 * @param {number} number @returns {{address: string, linked: boolean}} */
function assetAddress(number) {
  const el = elementAt(number);
  const linkAround = flatClosest(el, (at) => at instanceof HTMLAnchorElement);
  const source = [el, linkAround, el.querySelector('img, video, audio, a[href]')]
    .map((at) => {
      if (at instanceof HTMLImageElement) {
        return { address: deferredAddress(at) || at.currentSrc || imageAddress(at), linked: false };
      }
      if (at instanceof HTMLMediaElement) return { address: at.currentSrc || at.src, linked: false };
      return { address: at instanceof HTMLAnchorElement ? at.href : '', linked: true };
    })
    .find(({ address }) => address);
  if (!source) {
    throw new Refusal('wrong_element', `${mention(el)} is neither an image nor a link. Give the img or a element`);
  }
  return source;
}

/** Reads a data: or blob: address, which only the page's own process can.
 * @param {string} address @returns {Promise<{type: string, base64: string}>} */
async function readLocalAsset(address) {
  const response = await fetch(address);
  const blob = await response.blob();
  if (blob.size > MAX_MARKUP) {
    throw new Refusal('limit', `the embedded file is over ${MAX_MARKUP} bytes. Click its link to download it`);
  }
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return { type: blob.type, base64: /** @type {any} */ (bytes).toBase64() };
}
