// Rich-text and code editors, whose text is not an input's value.

/** Editors that draw their own lines and take keys through a hidden field: CodeMirror 5, Monaco and Ace. */
const DRAWN_EDITOR = '.CodeMirror, .monaco-editor, .ace_editor';
/** These, and CodeMirror 6, which draws its lines in an editable element. */
const CODE_EDITOR = `${DRAWN_EDITOR}, .cm-editor`;
const EDITOR_INPUT = '.native-edit-context, .cm-content, .CodeMirror-code[contenteditable], textarea';
const DRAWN_LINE = '.CodeMirror-code .CodeMirror-line, .view-lines > .view-line, .ace_text-layer .ace_line';
/** Placeholders and ornaments, which are no part of an editor's text. */
const EDITOR_DECORATION =
  '[aria-hidden=true],[contenteditable=false][class*=placeholder],[data-slate-placeholder],' +
  '.cm-line [contenteditable=false]';
/** Suggestions and hints that a drawn editor puts amid its text. */
const LINE_DECORATION = '[class*=ghost-text], [class*=dyn-rule], .mtkoverflow, .ace_ghost_text, .CodeMirror-widget';

/** @param {Element} el @returns {Element | null} the drawn editor or terminal whose hidden field el is */
function drawnEditorOf(el) {
  if (!matches(el, 'textarea, .native-edit-context') || el.closest('.find-widget')) return null;
  return el.closest(DRAWN_EDITOR) ?? terminalOf(el);
}

/** The field of the code editor or terminal that el is a part of, or is the only one in el.
 * @param {Element} el @returns {Element | null} */
function editorFieldOf(el) {
  // CodeMirror 5 and others stand right after the textarea that they replace.
  const replacement = el instanceof HTMLTextAreaElement && !isRendered(el) ? el.nextElementSibling : null;
  if (!replacement && matches(el, 'input, select, textarea:not([aria-hidden=true])')) return null;
  const scope =
    replacement ?? el.closest(`${CODE_EDITOR}, .xterm`) ?? (el.localName === 'canvas' ? flatParent(el) : el);
  const fields = [...(scope?.querySelectorAll(EDITOR_INPUT) ?? [])].filter(
    (at) => at.ariaHidden !== 'true' && (at.localName !== 'textarea' || drawnEditorOf(at)) && isVisible(standIn(at)),
  );
  return fields.length === 1 ? fields[0] : null;
}

/** @param {Element} el @returns {boolean} */
function isCodeField(el) {
  return fieldKind(el) === 'editor' && el.closest(CODE_EDITOR) !== null;
}

/** @param {Element} line @returns {string} */
function drawnLineText(line) {
  if (!line.querySelector(LINE_DECORATION)) return line.textContent ?? '';
  const copy = /** @type {Element} */ (line.cloneNode(true));
  for (const decoration of copy.querySelectorAll(LINE_DECORATION)) decoration.remove();
  return copy.textContent ?? '';
}

/** @param {Element} editor @returns {string} */
function drawnText(editor) {
  return [...editor.querySelectorAll(DRAWN_LINE)]
    .sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y)
    .map((line) =>
      drawnLineText(line)
        .replace(/\u00a0/g, ' ')
        .replace(/[\u200b\u200c]/g, ''),
    )
    .join('\n');
}

/** Whether an editor keeps only the lines near its viewport in the page, and has more than those.
 * @param {Element} el @returns {boolean} */
function isPartlyShown(el) {
  const drawn = drawnEditorOf(el);
  if (!drawn) return el.querySelector('.cm-gap') !== null;
  const contents = [...drawn.querySelectorAll('.CodeMirror-sizer, .view-lines, .ace_scrollbar-v > *')];
  const overflows = contents.some((content) => content.clientHeight > drawn.clientHeight);
  // Monaco leaves room to scroll past its last line, so overflow alone does not say that lines are missing.
  const isScrolled = contents.some((content) => content.getBoundingClientRect().y < drawn.getBoundingClientRect().y);
  return overflows && (isScrolled || drawnText(drawn).split('\n').length * 30 > drawn.clientHeight);
}

/** An editor's text, a line per block. innerText doubles the breaks around paragraphs and empty lines.
 * @param {Element} editor @returns {string} */
function editorText(editor) {
  let text = '';
  let open = false;
  const endLine = () => {
    text += '\n';
    open = false;
  };
  /** @param {Element} el */
  const visit = (el) => {
    for (const child of flatChildren(el)) {
      if (child instanceof Text) {
        if (!child.data.trim() && child.data.includes('\n') && getComputedStyle(el).whiteSpaceCollapse === 'collapse') {
          continue;
        }
        text += child.data;
        open = true;
      } else if (child instanceof Element && (child.localName === 'br' || matches(child, '.cm-line .cm-gap'))) {
        endLine();
      } else if (child instanceof Element && isRendered(child) && !matches(child, EDITOR_DECORATION)) {
        const block = !getComputedStyle(child).display.startsWith('inline');
        if (block && open) endLine();
        visit(child);
        if (block && open) endLine();
      }
    }
  };
  visit(editor);
  return text
    .replace(/\n$/, '')
    .replace(/\u00a0/g, ' ')
    .replace(/[\u200b\ufeff]/g, '');
}

/** @param {Element} el @param {string} text @returns {boolean} whether the page cancelled the event */
function dispatchPaste(el, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const paste = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  return !el.dispatchEvent(paste);
}

/** Code editors indent typed lines and double inserted breaks, and a real paste would need the user's clipboard.
 * @param {number} number @param {string} text @returns {Promise<boolean>} whether the editor took the paste */
async function offerPaste(number, text) {
  const editor = elementAt(number);
  const before = valueOf(editor);
  if (!dispatchPaste(editor, text)) return false;
  for (let frames = 0; frames < 10 && valueOf(editor) === before; frames++) await nextFrame();
  // The lines in a code editor's view may read the same after a paste that it took.
  return isCodeField(editor) || valueOf(editor) !== before;
}

/** Offers a person's paste to whatever has the focus. If that is a frame, Go offers it there.
 * @param {string} text @returns {{taken?: boolean, frame?: string}} */
function offerPasteAtFocus(text) {
  const focused = focusedElement();
  if (!focused) return {};
  if (frameIds.has(focused)) return { frame: frameIds.get(focused) };
  // xterm.js takes a paste without cancelling its event.
  return { taken: dispatchPaste(focused, text) || focused.closest('.xterm') !== null };
}
