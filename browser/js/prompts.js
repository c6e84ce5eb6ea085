// Deals with what would make the browser raise a prompt of its own.

/** A frame has one WebAuthn request at a time, and aborting a second one cancels the page's own. */
function cancelPasskeyRequest() {
  const stop = new AbortController();
  const request = navigator.credentials?.get({ publicKey: { challenge: new Uint8Array(16) }, signal: stop.signal });
  request?.catch(() => {});
  stop.abort();
}

/** Keeps links from other programs during an action's input, also in a tab of the user's own. */
function beginLinkGuard() {
  early.externalAddress = '';
  early.isWatched = true;
}

/** Marks the end of an action's input, after which a tab of the user's own follows links to other programs again.
 * @returns {string} the address of the latest link that was kept from another program, which is then forgotten */
function endLinkGuard() {
  const address = early.externalAddress;
  early.externalAddress = '';
  early.isWatched = false;
  return address;
}
