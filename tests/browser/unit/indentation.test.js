// Indenting while the reader types. Each program below is as gofmt leaves it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lineBreak, outdentFor, tab, typed } from "../../../src/playground/scripts/indentation.js";

/**
 * @param {string} text
 * @param {import("../../../src/playground/scripts/indentation.js").TextChange} change
 */
const apply = (text, change) => text.slice(0, change.start) + change.text + text.slice(change.end);

/**
 * What the editor holds after the reader has typed `program` without any of its tabs.
 * @param {string} program
 * @returns {string}
 */
function retyped(program) {
  let text = "";
  for (const character of program.replaceAll("\t", "")) {
    /** @type {[number, number]} */
    const caret = [text.length, text.length];
    const change = character === "\n" ? lineBreak(text, caret) : outdentFor(text, caret, character);
    text = apply(text, change ?? typed(...caret, character));
  }
  return text;
}

const PROGRAMS = {
  blocks: "if a {\n\tfor {\n\t\tb()\n\n\t\tc()\n\t}\n} else {\n\td()\n}",
  calls: "f(\n\t1,\n\t[]int{\n\t\t2,\n\t},\n)\ng(func() {\n\th()\n})\ni()",
  parameters: "func f(\n\ta int,\n) {\n\tb()\n}",
  clauses: "switch a {\ncase 1:\n\tb()\n\tswitch {\n\tdefault:\n\t\tc()\n\t}\ndefault:\n\td()\n}",
  "brackets in comments and strings": "a() // {\nb(\"(\", '[')\nif c { // }\n\t// d:\n\te()\n}",
  "empty braces": "s := []int{}\nfor range s {\n}\nb()",
  "continued lines": "n := 1 +\n\t2\nn++\nb(s...)\nc()",
  "a raw string": "if a {\n\tb(`x\n}\n`)\n}",
};

for (const [name, program] of Object.entries(PROGRAMS)) {
  test(`typing gives gofmt's indentation for ${name}`, () => assert.equal(retyped(program), program));
}

test("Enter between braces gives the caret a line of its own", () => {
  const change = lineBreak("\tif a {}", [7, 7]);
  assert.deepEqual([apply("\tif a {}", change), change.selection], ["\tif a {\n\t\t\n\t}", [10, 10]]);
});

test("Tab moves the selected lines, and Shift and Tab moves them back", () => {
  assert.equal(apply("a\nb\nc", tab("a\nb\nc", [0, 4], false)), "\ta\n\tb\nc");
  assert.equal(apply("\ta\n    b", tab("\ta\n    b", [1, 8], true)), "a\nb");
});
