// Names an element in a message.

/** An element in a few words, for an error message.
 * @param {Element} el @returns {string} */
function mention(el) {
  const id = el.getAttribute('id');
  const className = el.classList[0];
  let tag = el.localName;
  if (id) tag += `#${id}`;
  else if (className) tag += `.${className}`;
  const name = clip(printedName(el), 80);
  return `<${clip(tag, 60)}>${name ? ` ${JSON.stringify(name)}` : ''}`;
}
