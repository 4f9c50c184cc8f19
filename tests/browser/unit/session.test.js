// The playground's state: edits, their undo history, and what is saved of them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Browser, blocksOf, type } from "./chapter.js";

test("a release belongs to the chain, and comparing leaves it as it was", () => {
  const blocks = blocksOf("a", "+b", "c");
  const session = new Browser().visit(blocks);
  session.change(blocks[1], { go: "1.20", code: "B" });
  session.change(blocks[0], { compare: "on" });
  assert.deepEqual(session.edits.forEngine(0), { 0: { go: "all" }, 1: { code: "B" } });
  session.change(blocks[1], { compare: "" });
  assert.deepEqual(session.edits.forEngine(0), { 0: { go: "1.20" }, 1: { code: "B" } });
  assert.deepEqual(session.edits.forEngine(2), {});
  session.spreadRelease(blocks[1]);
  assert.deepEqual(session.edits.forEngine(2), { 2: { go: "1.20" } });
});

test("undo takes back a word at a time, and a reset as one step", () => {
  const [block] = blocksOf("");
  const session = new Browser().visit([block]);
  type(session, block, "one two");
  session.replace(block, {});
  const texts = /** @type {const} */ (["undo", "undo", "undo", "undo", "redo", "redo"]).map((direction) => {
    session.travel(block, direction, [0, 0]);
    return session.edits.value(block, "code");
  });
  assert.deepEqual(texts, ["one two", "one ", "", "", "one ", "one two"]);
});

test("an edit is kept for its book, chapter and block", () => {
  const [browser, blocks] = [new Browser(), blocksOf("same", "same")];
  browser.visit(blocks).change(blocks[1], { code: "mine" });
  assert.equal(browser.visit(blocks, "book other ").edits.value(blocks[1], "code"), "same");
  const later = browser.visit(blocks);
  assert.deepEqual(
    blocks.map((block) => later.edits.value(block, "code")),
    ["same", "mine"],
  );
});

test("code that a reset or an example has replaced is offered on a later visit, unless it was undone", () => {
  const [browser, [block]] = [new Browser(), blocksOf("a")];
  /** The code that a new visit shows, and the code that it offers. */
  const codes = () =>
    [browser.visit([block])].flatMap((own) => [own.edits.value(block, "code"), own.earlierEdits(block)[0]?.edit.code]);
  const session = browser.visit([block]);
  session.change(block, { code: "mine" });
  session.replace(block, { code: "example" });
  assert.deepEqual(codes(), ["example", "mine"]);
  session.travel(block, "undo", [0, 0]);
  assert.deepEqual(codes(), ["mine", undefined]);
  session.replace(block, {});
  assert.deepEqual(codes(), ["a", "mine"]);
  session.change(block, { code: "newer" });
  session.bringBack(block, session.earlierEdits(block)[0]);
  assert.deepEqual(codes(), ["mine", "newer"]);
});

test("a page knows when another has saved an edit", () => {
  const [browser, [block]] = [new Browser(), blocksOf("a")];
  const first = browser.visit([block]);
  first.change(block, { code: "b" });
  assert.equal(first.saved.isOutdated(), false);
  browser.visit([block]).change(block, { code: "c" });
  assert.equal(first.saved.isOutdated(), true);
});

test("an edit follows a block that has moved, and is offered for one that has changed", () => {
  const [browser, before] = [new Browser(), blocksOf("s := make([]int, 3)", "m := map[int]int{}")];
  const first = browser.visit(before);
  first.change(before[0], { code: "first" });
  first.change(before[1], { code: "second" });

  const after = blocksOf("new", "s := make([]int, 4)", "m := map[int]int{}");
  const second = browser.visit(after);
  assert.deepEqual(
    after.map((block) => [second.edits.value(block, "code"), second.earlierEdits(block)[0]?.edit.code]),
    [
      ["new", undefined],
      ["s := make([]int, 4)", "first"],
      ["second", undefined],
    ],
  );
  // A new edit of the changed block does not overwrite the one on offer.
  second.change(after[1], { code: "third" });
  assert.equal(browser.visit(after).earlierEdits(after[1])[0]?.edit.code, "first");
});

test("two tabs that edit one block keep both edits", () => {
  const [browser, [block]] = [new Browser(), blocksOf("a")];
  browser.visit([block]).change(block, { code: "common" });
  const tabs = [browser.visit([block]), browser.visit([block])];
  tabs[0].change(block, { code: "left" });
  tabs[1].change(block, { code: "right" });
  const later = browser.visit([block]);
  assert.deepEqual([later.edits.value(block, "code"), later.earlierEdits(block)[0]?.edit.code], ["right", "left"]);
});

test("records of version 1 of the storage open", () => {
  const [browser, [block]] = [new Browser(), blocksOf("print(1)")];
  const identity = '{"kind":"go","digest":"1xs5nac","twin":0,"id":0}';
  browser.items.set("book chapter 0 5", `{"identity":${identity},"text":"print(1)","edit":{"code":"x"},"time":5}`);
  assert.equal(browser.visit([block]).edits.value(block, "code"), "x");
});

test("damaged records and a storage that throws errors stop nothing", () => {
  const [browser, [block]] = [new Browser(), blocksOf("a")];
  for (const [at, record] of ["{", "null", '{"edit":{"code":5}}', "[]"].entries()) {
    browser.items.set(`book chapter ${at}`, record);
  }
  assert.equal(browser.visit([block]).edits.value(block, "code"), "a");
  browser.storage = () => assert.fail("denied");
  const session = browser.visit([block]);
  session.change(block, { code: "b" });
  assert.equal(session.edits.value(block, "code"), "b");
});
