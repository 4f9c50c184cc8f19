// Indents Go as gofmt does, while the reader types. Each function takes the text and a selection, and returns the change to
// make. None of them touches the DOM.

/**
 * Replaces the text from `start` to `end`, and then selects `selection`.
 * @typedef {{ start: number, end: number, text: string, selection: [number, number] }} TextChange
 */

/** Finds the comments, strings and runes. The last of them may be unfinished. */
const NOT_CODE = new RegExp(
  ["//.*", "/\\*[^]*?(?:\\*/|$)", "`[^`]*`?", '"(?:\\\\.|[^"\\\\\\n])*"?', "'(?:\\\\.|[^'\\\\\\n])*'?"].join("|"),
  "g",
);
const OPENERS = "([{";
const CLOSERS = ")]}";

/**
 * @param {string} line
 * @returns {string}
 */
function indentOf(line) {
  return line.slice(0, line.length - line.trimStart().length);
}

/**
 * @param {string} text
 * @param {number} position
 * @returns {number}
 */
function lineStart(text, position) {
  return text.slice(0, position).lastIndexOf("\n") + 1;
}

/**
 * The lines of `text`, with spaces for its comments and zeros for its strings, so that no bracket in those counts.
 * @param {string} text
 * @returns {string[]}
 */
function codeLines(text) {
  return text.replace(NOT_CODE, (found) => found.replace(/\S/g, found[0] === "/" ? " " : "0")).split("\n");
}

/**
 * The indentation of the statement that has the innermost open bracket at the end of `text`, or `undefined` if no bracket
 * is open.
 * @param {string} text
 * @returns {string | undefined}
 */
function enclosingIndent(text) {
  const lines = text.split("\n");
  /** @type {string[]} */
  const open = [];
  for (const [at, code] of codeLines(text).entries()) {
    let indent = indentOf(lines[at]);
    for (const character of code) {
      if (OPENERS.includes(character)) {
        open.push(indent);
      } else if (CLOSERS.includes(character)) {
        // After the `)` of parameters that span lines, a `{` belongs to the line on which they began.
        indent = open.pop() ?? indent;
      }
    }
  }
  return open.at(-1);
}

/**
 * Whether `text` ends inside a raw string or a block comment, where gofmt leaves the lines alone.
 * @param {string} text
 * @returns {boolean}
 */
function endsInsideText(text) {
  return codeLines(`${text}\nx`).at(-1) !== "x";
}

/**
 * @param {number} start
 * @param {number} end
 * @param {string} text
 * @returns {TextChange}
 */
export function typed(start, end, text) {
  return { start, end, text, selection: [start + text.length, start + text.length] };
}

/**
 * The change for the Enter key.
 * @param {string} text
 * @param {[number, number]} selection
 * @returns {TextChange}
 */
export function lineBreak(text, [start, end]) {
  const before = text.slice(0, start);
  if (endsInsideText(before)) {
    return typed(start, end, "\n");
  }
  const outer = enclosingIndent(before);
  const code = codeLines(before).at(-1) ?? "";
  // A line that ends in an operator goes on in the next, which is indented once more.
  const goesOn = [..."+-*/%&|^<>=."].includes(code.trimEnd().slice(-1)) && !/(\+\+|--|\.\.\.)$/.test(code.trimEnd());
  const indent = (outer === undefined ? "" : `${outer}\t`) + (goesOn ? "\t" : "");

  const rest = text.slice(end).split("\n", 1)[0];
  const afterSpaces = end + indentOf(rest).length;
  const trimmed = Math.max(lineStart(text, start), before.trimEnd().length);
  const next = rest.trimStart()[0];
  if (next === undefined || !CLOSERS.includes(next) || outer === undefined) {
    return typed(trimmed, afterSpaces, `\n${indent}`);
  }
  if (!/[([{]\s*$/.test(code)) {
    return typed(trimmed, afterSpaces, `\n${outer}`);
  }
  // Between `{` and `}`, the caret gets a line of its own.
  return { ...typed(trimmed, afterSpaces, `\n${indent}`), text: `\n${indent}\n${outer}` };
}

/**
 * The change for typing `character`, if that moves its line to the left. A closing bracket does, and so does the start of a
 * clause of a `switch`.
 * @param {string} text
 * @param {[number, number]} selection
 * @param {string} character
 * @returns {TextChange | undefined}
 */
export function outdentFor(text, [start, end], character) {
  const first = lineStart(text, start);
  const line = text.slice(first, start).trimStart() + character;
  if (![...CLOSERS, "case ", "default:"].includes(line) || endsInsideText(text.slice(0, start))) {
    return undefined;
  }
  const outer = enclosingIndent(text.slice(0, first));
  return outer === undefined ? undefined : typed(first, end, outer + line);
}

/**
 * The change for the Tab key, or with `isBackwards` for Shift and Tab. A selection is indented line by line.
 * @param {string} text
 * @param {[number, number]} selection
 * @param {boolean} isBackwards
 * @returns {TextChange}
 */
export function tab(text, [start, end], isBackwards) {
  if (start === end && !isBackwards) {
    return typed(start, end, "\t");
  }
  const first = lineStart(text, start);
  const last = `${text}\n`.indexOf("\n", Math.max(start, end - 1));
  const lines = text.slice(first, last).split("\n");
  const changed = lines.map((line) => (isBackwards ? line.replace(/^(\t| {1,4})/, "") : `\t${line}`)).join("\n");
  const caret = Math.max(first, start + changed.length - (last - first));
  return {
    start: first,
    end: last,
    text: changed,
    selection: start < end ? [first, first + changed.length] : [caret, caret],
  };
}
