// The functions that Go may call.

/** @returns {Record<string, (...args: any[]) => unknown>} */
function entryPoints() {
  return {
    adoptFrame,
    adoptRoots,
    aim,
    aimDrop,
    aimIfReady,
    asksPassword,
    assetAddress,
    assignSelection,
    assignValue,
    awaitMutation,
    awaitPictures,
    beginCapture,
    beginDrag,
    beginSweeps,
    beginWatch,
    boxValues,
    boxedControls,
    checkDragKind,
    cancelPasskeyRequest,
    canonicalLink,
    confirmPress,
    continueListing,
    continueSweeps,
    countUndrawnViews,
    describeAlternatives,
    describeLinks,
    endCapture,
    endConsent,
    endDrag,
    endSweeps,
    endWatch,
    expectsConsent,
    filledFields,
    findChoice,
    findFirst,
    findUsable,
    focusBox,
    focusIfReady,
    freshControls,
    fromChildFrame,
    guardPress,
    hasAppeared,
    holdForDrag,
    hasSeenPointer,
    holdsChoice,
    holdsInput,
    identify,
    insertSecret,
    inspectField,
    knownLabels,
    lastOtherChip,
    isPasswordField,
    listState,
    matchOptions,
    nextFrame,
    noteDragGoal,
    noteDragRelease,
    noteDragSource,
    noteListeners,
    observeText,
    offerPaste,
    offerPasteAtFocus,
    openPicker,
    otherSelectedChoices,
    outline,
    pageTitle,
    pasteIntoTerminal,
    prepareToClose,
    planWheel,
    presenceOf,
    pressedAt,
    pressedByKey,
    pressedFromField,
    previewValue,
    proposeRecipe,
    pulse,
    readLocalAsset,
    readRows,
    readText,
    receivedDrop,
    recordedSelector,
    refuseIfReused,
    responseTokens,
    reveal,
    scrollOffsets,
    scrollRows,
    scrolledSince,
    searchControls,
    selectorOfSuccessor,
    serialize,
    showsText,
    sight,
    stageSelection,
    startListing,
    steerDrag,
    steerDragBack,
    survey,
    surveyConsent,
    takeFocus,
    unfoldPanes,
    viewerText,
    viewport,
    visibleBox,
    visibleFrames,
    visitPictures,
    watchDrop,
    welcomesDrop,
    wheelGoal,
    widgetFrames,
    readStorage: () => Object.keys(localStorage).map((name) => ({ name, value: localStorage.getItem(name) })),
    writeStorage: (entries) => {
      for (const { name, value } of entries ?? []) localStorage.setItem(name, value);
    },
    linkAddress: (number) => elementAt(number).closest('a')?.href ?? '',
    wholeScreen: () => ({ width: screen.width, height: screen.height }),
    availableScreen: () => ({ width: screen.availWidth, height: screen.availHeight }),
    partialRows: (steps) => partialNotes(queryAll(steps)),
  };
}

/** @returns {{elementAt: typeof elementAt, takeHosts: typeof takeHosts,
 *   run: (request: string, ...nodes: Node[]) => Promise<string>}} */
function pageScript() {
  const callable = entryPoints();
  return {
    elementAt,
    takeHosts,
    async run(request, ...nodes) {
      /** @type {{calls: [string, ...unknown[]][], mayAsk: boolean}} */
      const { calls, mayAsk } = JSON.parse(request);
      if (mayAsk && calls.some(([name]) => TREE_READERS.has(name)) && uninspectedHosts().length) {
        return JSON.stringify({ hasHosts: true });
      }
      const values = [];
      try {
        for (const [name, ...args] of calls) values.push(await callable[name](...args, ...nodes));
        return JSON.stringify({ values });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return JSON.stringify({ values, code: error.code, message: error.message, nextStep: error.nextStep });
      }
    },
  };
}
