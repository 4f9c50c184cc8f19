// What becomes of the author's comments in the editor.

import assert from "node:assert/strict";
import { test } from "node:test";
import { authorsValue, offsetInEditor, unnumberedInEditor } from "../../../src/playground/scripts/edits.js";
import { Browser, blocksOf } from "./chapter.js";

const CODE = "a := 1   // snapshot\n\t// Snapshot： Title\nb := 2 // snapshot of a\n// Output:";

test("the editor leaves out snapshot comments, and nothing that only looks like one", () => {
  const literals = 'a := "// snapshot"\nb := `\n// snapshot\n`\n/*\n// snapshot\n*/';
  const [block, other, quote] = blocksOf(CODE, literals, `c := '"' // snapshot: "c"`);
  assert.equal(authorsValue(block, "code"), "a := 1\nb := 2 // snapshot of a\n// Output:");
  assert.equal(authorsValue(other, "code"), literals);
  assert.equal(authorsValue(quote, "code"), `c := '"'`);
});

test("line numbers and the places of errors allow for the comments that are left out", () => {
  const block = { ...blocksOf(CODE)[0], unnumbered: [1, 3] };
  assert.deepEqual(unnumberedInEditor(block), [2]);
  assert.equal(offsetInEditor(block, CODE.indexOf("b :=")), "a := 1\n".length);
});

test("a link of version 1 opens with its snapshot comments", () => {
  const [block] = blocksOf(CODE);
  const session = new Browser().visit([block]);
  session.follow(`#slicegrow=${Buffer.from('[0,{"0":{"code":"a := 2 // snapshot"}}]').toString("base64url")}`);
  assert.deepEqual(session.edits.forEngine(0), { 0: { code: "a := 2 // snapshot" } });
});

test("snapshot comments count in a block's identity, as they did in the edits that readers have saved", () => {
  const blocks = blocksOf("a := 1 // snapshot", "a := 1");
  const { identities } = new Browser().visit(blocks);
  assert.notEqual(identities.of(blocks[0]).digest, identities.of(blocks[1]).digest);
});

test("the author's comments are unchecked once the program may run differently, and the reader's are not", () => {
  const blocks = blocksOf('//go:noinline\nprint("// a") // 4', "+/* 5\n6 */", "c // 7");
  const session = new Browser().visit(blocks);
  const unchecked = () => blocks.map((block) => session.edits.uncheckedComments(block));
  session.change(blocks[0], { show: "memory" });
  assert.deepEqual(unchecked(), [[], [], []]);
  session.change(blocks[1], { go: "1.20" });
  assert.deepEqual(unchecked(), [["// 4"], ["/* 5", "6 */"], []]);
  session.change(blocks[0], { go: "", code: "print(8) // 8" });
  assert.deepEqual(unchecked(), [[], ["/* 5", "6 */"], []]);
});
