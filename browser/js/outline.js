// The page as an indented outline, for Playwright MCP's tool names.

/** @type {Record<string, (...args: any[]) => unknown>} */
const OUTLINE_ENTRY_POINTS = {};
