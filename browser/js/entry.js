// The functions that Go may call.

/** @returns {Record<string, (...args: any[]) => unknown>} */
function entryPoints() {
  return {
    adoptFrame, aim, assetAddress, assignSelection, assignValue, awaitMutation, beginWatch, boxedControls, confirmPress,
    continueListing, durableSelector, endWatch, findChoice, findFirst, findUsable, fromChildFrame, guardPress,
    holdsChoice, identify, insertSecret, inspectField, linkAddresses, listState, matchOptions, nextFrame, noteListeners, offerPaste,
    otherSelectedChoices, pageTitle, previewValue, pulse, readLocalAsset, readRows, readText, responseTokens, reveal,
    scrollOffsets, scrollRows, scrolledSince, searchControls, serialize, showsText, stageSelection, startListing,
    survey, takeFocus, viewport, visibleBox,
    ...OUTLINE_ENTRY_POINTS,
    readStorage: () => Object.keys(localStorage).map((name) => ({ name, value: localStorage.getItem(name) })),
    writeStorage: (entries) => {
      for (const { name, value } of entries ?? []) localStorage.setItem(name, value);
    },
    linkAddress: (number) => elementAt(number).closest('a')?.href ?? '',
    focusReachable: (number, secret) => aim(number, { enabled: true, scroll: true }) && takeFocus(number, secret),
    availableScreen: () => ({ width: screen.availWidth, height: screen.availHeight }),
    scrollWindow: (left, top) => scrollTo({ left, top, behavior: 'instant' }),
  };
}

/** @returns {{elementAt: typeof elementAt, run: (name: string, ...args: unknown[]) => Promise<object>}} */
function pageScript() {
  const callable = entryPoints();
  return {
    elementAt,
    async run(name, ...args) {
      try {
        return { value: await callable[name](...args) };
      } catch (error) {
        if (error instanceof Refusal) return { code: error.code, message: error.message };
        throw error;
      }
    },
  };
}
