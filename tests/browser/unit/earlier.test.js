// Which of a reader's texts are kept as earlier edits, and which go when there are too many.

/** @import { Session } from "../../../src/playground/scripts/session.js" */

import assert from "node:assert/strict";
import { test } from "node:test";
import { MOST_EARLIER_EDITS } from "../../../src/playground/scripts/saved.js";
import { tellingLines } from "../../../src/playground/scripts/versions.js";
import { Browser, blocksOf, type } from "./chapter.js";

const [block] = blocksOf("print(1)");
const PROGRAM = "names := []string{}\nnames = append(names, `mine`)\nprintln(len(names))";

/** @param {Session} session */
const listed = (session) => session.earlierEdits(block).map((record) => record.edit.code);

/** A browser, and a visit on which the reader has pasted `PROGRAM`. */
function withProgram() {
  const browser = new Browser();
  const session = browser.visit([block]);
  session.change(block, { code: PROGRAM });
  return { browser, session };
}

test("text that is undone word by word is one earlier edit after a reload", () => {
  const browser = new Browser();
  const session = browser.visit([block]);
  type(session, block, " // one two three");
  while (session.travel(block, "undo", [0, 0]));
  assert.equal(session.edits.value(block, "code"), "print(1)");
  assert.deepEqual(listed(browser.visit([block])), ["print(1) // one two three"]);
});

test("a program that is typed over is kept, also if Undo then goes back past it", () => {
  const { browser, session } = withProgram();
  session.change(block, { code: "x" });
  assert.deepEqual(listed(browser.visit([block])), [PROGRAM]);
  session.travel(block, "undo", [0, 0]);
  session.travel(block, "undo", [0, 0]);
  assert.deepEqual(listed(browser.visit([block])), ["x", PROGRAM]);
});

test("a program that is deleted by holding Backspace is kept once", () => {
  const { browser, session } = withProgram();
  for (let to = PROGRAM.length - 1; to >= 0; to -= 1) {
    const key = { control: "code", character: "", from: to + 1, to };
    session.change(block, { code: PROGRAM.slice(0, to) }, [to + 1, to + 1], key);
  }
  assert.deepEqual(listed(browser.visit([block])), [PROGRAM]);
});

test("a long line that is cut out is kept, but indenting and small corrections keep nothing", () => {
  const { session } = withProgram();
  session.change(block, { code: PROGRAM.replaceAll("\n", "\n\t") });
  session.change(block, { code: PROGRAM.replace("mine", "ours") });
  session.change(block, { code: PROGRAM });
  session.change(block, { go: "1.20" });
  assert.deepEqual(listed(session), []);
  session.change(block, { code: PROGRAM.replace(/\n.*/, "") });
  assert.deepEqual(listed(session), [PROGRAM]);
});

test("any earlier edit can be brought back, and none is lost by that", () => {
  const browser = new Browser();
  const first = browser.visit([block]);
  for (const code of ["one", "two", "three", "four"]) {
    first.replace(block, { code });
  }
  const second = browser.visit([block]);
  second.bringBack(block, second.earlierEdits(block)[2]);
  const third = browser.visit([block]);
  assert.deepEqual([third.edits.value(block, "code"), listed(third)], ["one", ["four", "three", "two"]]);
});

test("beyond the limit, trivial edits go before an older program", () => {
  const { browser, session } = withProgram();
  for (let spaces = 1; spaces <= MOST_EARLIER_EDITS + 5; spaces += 1) {
    session.replace(block, { code: `example${" ".repeat(spaces)}` });
  }
  const kept = listed(browser.visit([block]));
  assert.deepEqual([kept.length, kept.at(-1)], [MOST_EARLIER_EDITS, PROGRAM]);
});

test("a full storage gives up a trivial edit for real work, and nothing for an edit that can't fit", () => {
  const { browser, session } = withProgram();
  session.replace(block, { code: "example " });
  session.replace(block, {});
  browser.room = [...browser.items.values()].join("").length + 10;
  session.change(block, { code: "long ".repeat(1000) });
  assert.deepEqual([session.saved.unsaved.size, listed(browser.visit([block]))], [1, ["example ", PROGRAM]]);

  const later = browser.visit([block]);
  later.change(block, { code: "println(`newest`)" });
  const last = browser.visit([block]);
  assert.deepEqual([last.edits.value(block, "code"), listed(last)], ["println(`newest`)", [PROGRAM]]);
});

test("hiding the notice of an edit for a changed block keeps the edit", () => {
  const { browser } = withProgram();
  const [changed] = blocksOf("print(2)");
  browser.visit([changed]).saved.acknowledge(changed);
  const [record] = browser.visit([changed]).earlierEdits(changed);
  assert.deepEqual([record.edit.code, record.isReplaced], [PROGRAM, true]);
});

test("a preview has the reader's lines that the other edits lack", () => {
  const versions = ["author\nshared\nalso shared\n\tfirst", "author\nshared\nalso shared\nsecond", "author "];
  assert.deepEqual(tellingLines(versions, ["author"]), [["shared", "first"], ["shared", "second"], ["author"]]);
});
