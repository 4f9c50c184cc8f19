// The order in which programs run, and what the reader is told while they do.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { Scheduler } from "../../../src/playground/scripts/scheduler.js";

/** A scheduler whose runs end only when the test says so. */
function scheduled() {
  /** @type {{ root: number, finish: () => void }[]} */
  const runs = [];
  /** @type {string[]} */
  const reports = [];
  const scheduler = new Scheduler(
    { run: (root) => new Promise((resolve) => runs.push({ root, finish: () => resolve([]) })), cancel() {} },
    (root, progress) => reports.push(`${root} ${Array.isArray(progress) ? "done" : progress}`),
  );
  return { scheduler, runs, reports };
}

test("the latest change runs first, and the answer of a cancelled run is dropped", async () => {
  const { scheduler, runs, reports } = scheduled();
  scheduler.start(1);
  scheduler.start(2);
  for (const at of [0, 1, 2]) {
    runs[at].finish();
    await settled();
  }
  assert.deepEqual(
    runs.map(({ root }) => root),
    [1, 2, 1],
  );
  assert.deepEqual(reports, ["1 waiting", "2 waiting", "2 done", "1 done"]);
});

test("a run is called slow after a second, and a stopped one gives no answer", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const { scheduler, runs, reports } = scheduled();
  scheduler.start(1);
  context.mock.timers.tick(999);
  assert.deepEqual(reports, ["1 waiting"]);
  context.mock.timers.tick(1);
  scheduler.end(1, "stopped");
  runs[0].finish();
  await settled();
  assert.deepEqual(reports, ["1 waiting", "1 slow", "1 stopped"]);
});
