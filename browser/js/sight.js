// What a document shows around a person's step, from which Go tells what the step led to.

const MAX_SIGHT_TEXTS = 1500;

/** @returns {{fields: Record<string, boolean>, texts: string[], errors: string[]}} */
function sight() {
  const content = visibleContent();
  const texts = [...content.texts.values()];
  // Messages mostly come at the start of a page, and dialogs at its end.
  if (texts.length > MAX_SIGHT_TEXTS) texts.splice(MAX_SIGHT_TEXTS / 2, texts.length - MAX_SIGHT_TEXTS);
  const invalid = new Set([...content.controls.keys()].filter((el) => matches(el, ':user-invalid')));
  const errors = shownLines(texts.filter(isErrorText)).lines.map(({ line }) => line);
  return {
    fields: filledFields(),
    texts: texts.map(({ data }) => clip(squeeze(data), 200)),
    errors: [...validationMessages(content, invalid), ...errors],
  };
}
