// Finds the native popup that a person has opened. The browser draws it outside the page, where no screencast shows it.

const MAX_PICKER_OPTIONS = 5000;

/** @returns {{node?: number, kind?: string, options?: object[]}} */
function openPicker() {
  const el = focusedElement();
  if (!el) return {};
  if (!CSS.supports('selector(:open)') || !matches(el, 'select:open, input:open')) return {};
  if (el instanceof HTMLInputElement) return { node: numberOf(el), kind: el.type };
  // A customised select draws its list in the page.
  if (getComputedStyle(el, '::picker(select)').appearance === 'base-select') return {};
  const options = [.../** @type {HTMLSelectElement} */ (el).options]
    .filter((option) => !option.matches(':disabled') && getComputedStyle(option).display !== 'none')
    .slice(0, MAX_PICKER_OPTIONS)
    .map((option) => ({
      index: option.index,
      label: clip(squeeze(option.label), 200),
      group: clip(option.closest('optgroup')?.label ?? '', 200),
      selected: option.selected,
    }));
  return { node: numberOf(el), kind: 'select', options };
}
