// Reads the text that style sheets put before and after an element.

/** Reading more rules than this would cost a snapshot more than it saves. */
const MAX_READ_RULES = 1000;
const GENERATED_PART = /(?<![\\:])::?(?:before|after)(?![\w\\-])/gi;

/** Adds the selectors of the rules for ::before and ::after, each turned into one for the element itself.
 * @param {CSSRuleList} rules @param {{selectors: string[], left: number}} found
 * @returns {boolean} whether every rule could be read that way */
function gatherGenerators(rules, found) {
  found.left -= rules.length;
  if (found.left < 0) return false;
  return [...rules].every((rule) => {
    if (rule instanceof CSSImportRule) return !rule.styleSheet || gatherGenerators(rule.styleSheet.cssRules, found);
    if (rule instanceof CSSStyleRule) {
      const written = rule.selectorText;
      const selector = written.replace(GENERATED_PART, ':where(*)');
      if (selector !== written) found.selectors.push(selector);
      // A nested rule's selector does not stand by itself.
      return rule.cssRules.length === 0;
    }
    // Nor does one under @scope or a namespace.
    if (rule instanceof CSSScopeRule || rule instanceof CSSNamespaceRule) return false;
    return !(rule instanceof CSSGroupingRule) || gatherGenerators(rule.cssRules, found);
  });
}

/** @param {Element} root @returns {string} a selector for all that the document's sheets may give generated text */
function generatorSelector(root) {
  const found = { selectors: [':not(*)'], left: MAX_READ_RULES };
  try {
    const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
    if (!sheets.every((sheet) => gatherGenerators(sheet.cssRules, found))) return '*';
    const selector = found.selectors.join();
    // This throws for a selector that is not valid.
    matches(root, selector);
    return selector;
  } catch {
    // The rules of another site's sheet can't be read, and a selector may not be valid once it is rewritten.
    return '*';
  }
}

/** A quick test for a snapshot, since the browser has to compute the style of a ::before to say that there is none.
 * @param {Element} el @returns {boolean} */
function mayGenerateText(el) {
  if (memo === null) return true;
  const hasOtherSheets = el.shadowRoot !== null || el.assignedSlot !== null || el.getRootNode() !== document;
  return hasOtherSheets || matches(el, memoized(generatorSelector, document.documentElement));
}

/** @param {Element} el @param {'::before' | '::after'} pseudo @param {NameWalk} walk @returns {string} */
function generatedText(el, pseudo, walk) {
  const style = getComputedStyle(el, pseudo);
  const content = style.content;
  const quoted = content !== 'none' && content.match(/"((?:[^"\\]|\\.)*)"$/);
  if (!quoted) return '';
  const isUnseen = style.display === 'none' || style.visibility !== 'visible';
  if (isUnseen && !walk.hidden && !walk.verbatim) return '';
  const unescaped = quoted[1].replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1');
  // Private-use characters are icon-font glyphs, which say nothing.
  return unescaped.replace(/\p{Co}/gu, '');
}
