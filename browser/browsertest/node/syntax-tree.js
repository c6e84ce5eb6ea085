// Prints the syntax tree of the script on standard input, without what depends on how the script is laid out.
import { readFileSync } from 'node:fs';
// The parser comes with eslint.
import { parse } from 'acorn';

const escaped = (text) => '\\u' + text.at(-1).charCodeAt(0).toString(16).padStart(4, '0');

function withoutLayout(key, value) {
  if (key === 'start' || key === 'end' || key === 'raw') return undefined;
  // A regular expression is kept as it was written, and a character means the same there as its escape.
  if (key === 'pattern') return value.replace(/\\?[\u0080-\uffff]/g, escaped);
  return typeof value === 'bigint' ? String(value) : value;
}

console.log(JSON.stringify(parse(readFileSync(0, 'utf8'), { ecmaVersion: 'latest' }), withoutLayout, 1));
