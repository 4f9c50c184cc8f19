// The rules of a stepper.

import assert from "node:assert/strict";
import { test } from "node:test";
import { distanceToShow, marksOfLine, nearestStep, stepAfterKey } from "../../../src/render/steps.js";

test("no move leaves the steps", () => {
  const steps = [-1, 0, 3, 5, 6].map((step) => nearestStep(step, 5));
  assert.deepEqual(steps, [0, 0, 3, 5, 5]);
  assert.equal(stepAfterKey({ key: "ArrowLeft" }, 0, 5), 0);
  assert.equal(stepAfterKey({ key: "ArrowRight" }, 5, 5), 5);
});

test("four keys move, and the browser keeps all others and its shortcuts", () => {
  const keys = ["ArrowLeft", "ArrowRight", "Home", "End", "ArrowDown", "Tab", "constructor"];
  const steps = keys.map((key) => stepAfterKey({ key }, 2, 5));
  assert.deepEqual(steps, [1, 3, 0, 5, undefined, undefined, undefined]);
  for (const modifier of ["altKey", "ctrlKey", "metaKey"]) {
    assert.equal(stepAfterKey({ key: "ArrowLeft", [modifier]: true }, 2, 5), undefined);
  }
});

test("the innermost call has the current line, and a recursive call's line has both marks", () => {
  assert.deepEqual(marksOfLine(7, [7, 2]), { isCurrent: false, isCalling: true });
  assert.deepEqual(marksOfLine(2, [7, 2]), { isCurrent: true, isCalling: false });
  assert.deepEqual(marksOfLine(2, [7, 2, 2]), { isCurrent: true, isCalling: true });
  assert.deepEqual(marksOfLine(1, []), { isCurrent: false, isCalling: false });
});

test("a pane scrolls no further than it must, and to the start of what does not fit", () => {
  assert.equal(distanceToShow([100, 200], [120, 150]), 0);
  assert.equal(distanceToShow([100, 200], [220, 250]), 50);
  assert.equal(distanceToShow([100, 200], [60, 90]), -40);
  assert.equal(distanceToShow([100, 200], [130, 400]), 30);
});
