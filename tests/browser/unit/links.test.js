// Links to a reader's edits. Readers publish them, so each version that was ever written must open.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Browser, blocksOf } from "./chapter.js";

const BLOCKS = blocksOf("print(1)", "+print(2)");

/** @param {unknown} json */
const hashOf = (json) => `#slicegrow=${Buffer.from(JSON.stringify(json)).toString("base64url")}`;

test("a link of version 1 opens, with its comparison", () => {
  const session = new Browser().visit(BLOCKS);
  const link = session.follow(hashOf([1, { 0: { go: "all", arch: "386" }, 1: { code: "print(`切片`)" } }]));
  assert.equal(link.focus, BLOCKS[1]);
  assert.deepEqual(session.edits.forEngine(0), { 0: { go: "all", arch: "386" }, 1: { code: "print(`切片`)" } });
});

test("a link of version 2 opens, also after a block was added above", () => {
  const identity = { kind: "go", digest: "1xs5nac", twin: 0, id: 0 };
  const hash = hashOf({ version: 2, focus: identity, edits: [{ identity, edit: { code: "print(3)" } }] });
  const session = new Browser().visit(blocksOf("print(0)", "print(1)"));
  assert.equal(session.follow(hash).isOutdated, false);
  assert.deepEqual(session.edits.forEngine(1), { 1: { code: "print(3)" } });
});

test("a link to a block that the author has changed says so", () => {
  const [before, after] = [blocksOf("s := make([]int, 3)"), blocksOf("print(0)", "s := make([]int, 4)")];
  const sender = new Browser().visit(before);
  sender.change(before[0], { code: "s := make([]int, 9)" });
  const link = new Browser().visit(after).follow(sender.link(before[0]));
  assert.deepEqual([link.focus.id, link.isOutdated], [1, true]);
});

test("a link that is cut short anywhere is refused", () => {
  const session = new Browser().visit(BLOCKS);
  session.change(BLOCKS[0], { code: "// 切片 😀" });
  const hash = session.link(BLOCKS[0]);
  for (let length = "#slicegrow=".length; length < hash.length; length += 1) {
    assert.throws(() => new Browser().visit(BLOCKS).follow(hash.slice(0, length)), `at ${length}`);
  }
  for (const json of [[9, {}], [0, { 0: { code: 5 } }], { version: 3 }, null]) {
    assert.throws(() => new Browser().visit(BLOCKS).follow(hashOf(json)));
  }
});

test("an edit that is newer than the link in the address bar wins, and an older one is offered", () => {
  const [browser, hash] = [new Browser(), hashOf([0, { 0: { code: "linked" } }])];
  browser.visit(BLOCKS).change(BLOCKS[0], { code: "mine" });

  const reloaded = browser.visit(BLOCKS);
  reloaded.follow(hash, 0);
  assert.equal(reloaded.edits.value(BLOCKS[0], "code"), "mine");

  const clicked = browser.visit(BLOCKS);
  clicked.follow(hash);
  assert.equal(clicked.edits.value(BLOCKS[0], "code"), "linked");
  clicked.bringBack(BLOCKS[0], clicked.earlierEdits(BLOCKS[0])[0]);
  assert.equal(clicked.edits.value(BLOCKS[0], "code"), "mine");
});
