// Gathers the signs of a challenge, and of its answer.

/** Gathers the signs by which a challenge is recognised.
 * @returns {{url: string, title: string, text: string, scripts: string[]}} */
function survey() {
  const scripts = [...document.scripts]
    .map((script) => clip(script.src, 300))
    .filter(Boolean)
    .slice(0, 100);
  return { url: location.href, title: pageTitle(), text: clip(flatText(bodyElement(), 4000), 4000), scripts };
}

/** Lists the name and id of each field that holds a challenge's answer.
 * @returns {string[]} */
function responseTokens() {
  return [...document.querySelectorAll('input, textarea')]
    .filter((field) => /** @type {HTMLInputElement} */ (field).value.trim().length > 10)
    .map((field) => `${field.getAttribute('name') ?? ''} ${field.getAttribute('id') ?? ''}`.toLowerCase())
    .filter((name) => name.includes('response'));
}
