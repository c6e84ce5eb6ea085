// What a crawl needs to know of a page besides its content.

/** Attributes by which frameworks make a link send something other than a plain GET, or ask first. */
const ACTING_LINK = [
  '[data-method]:not([data-method=get i])',
  '[data-turbo-method]:not([data-turbo-method=get i])',
  '[hx-delete], [hx-post], [hx-put], [hx-patch]',
  '[data-confirm], [data-turbo-confirm], [hx-confirm], [onclick*="confirm("]',
].join();

/** @returns {{url: string, label: string, acts: boolean}[]} */
function describeLinks() {
  return deepElements(document)
    .filter((el) => el instanceof HTMLAnchorElement)
    .filter((a) => /^https?:/.test(a.href) && !a.hasAttribute('download'))
    .slice(0, 50000)
    .map((a) => ({ url: a.href, label: clip(linkLabel(a), 60), acts: matches(a, ACTING_LINK) }));
}

/** A link in a closed menu counts too, so this does not go by what is drawn.
 * @param {HTMLAnchorElement} link @returns {string} */
function linkLabel(link) {
  const given = link.getAttribute('aria-label') || link.textContent?.trim() || link.title;
  return squeeze(given || link.querySelector('img')?.alt);
}

/** @param {string} fromHeader the address in the Link header, or nothing @returns {string} */
function canonicalLink(fromHeader) {
  const link = document.querySelector('link[rel~=canonical i][href]');
  if (link instanceof HTMLLinkElement) return link.href;
  return fromHeader && (URL.parse(fromHeader, location.href)?.href ?? '');
}

/** A form with several password fields sets a password, and one with a single field asks for it.
 * @returns {boolean} */
function asksPassword() {
  const fields = deepElements(document)
    .filter((el) => el instanceof HTMLInputElement)
    .filter((input) => input.type === 'password' && isVisible(input));
  return fields.some((field) => fields.every((other) => other === field || other.form !== field.form));
}
