// The functions that Go may call. This file comes last in the bundle.

/** @type {Record<string, (...args: any[]) => unknown>} */
const ENTRY_POINTS = {
  adoptFrame, aim, assetAddress, assignSelection, assignValue, awaitMutation, beginWatch, boxedControls,
  confirmPress, continueListing, durableSelector, endWatch, findChoice, findFirst, findUsable, fromChildFrame,
  guardPress, holdsChoice, identify, inspectField, linkAddresses, listState, matchOptions, nextFrame, noteListeners, offerPaste,
  otherSelectedChoices, pageTitle, previewValue, pulse, readLocalAsset, readRows, readText, responseTokens, reveal, scrollOffsets, scrollRows,
  scrolledSince, searchControls, serialize, showsText, stageSelection, startListing, survey, takeFocus, viewport,
  visibleBox,
  ...OUTLINE_ENTRY_POINTS,
  isFileInput: (number) => elementAt(number).matches('input[type=file]'),
  readStorage: () => Object.keys(localStorage).map((name) => ({ name, value: localStorage.getItem(name) })),
  writeStorage: (entries) => {
    for (const { name, value } of entries ?? []) localStorage.setItem(name, value);
  },
  linkAddress: (number) => elementAt(number).closest('a')?.href ?? '',
  availableScreen: () => ({ width: screen.availWidth, height: screen.availHeight }),
  scrollWindow: (left, top) => scrollTo({ left, top, behavior: 'instant' }),
};

const pageScript = {
  elementAt,
  /** @param {string} name @param {...unknown} args @returns {Promise<object>} */
  async run(name, ...args) {
    try {
      return { value: await ENTRY_POINTS[name](...args) };
    } catch (error) {
      if (error instanceof Refusal) return { code: error.code, message: error.message };
      throw error;
    }
  },
};
