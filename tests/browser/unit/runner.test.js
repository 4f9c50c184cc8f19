// When the runner starts and ends workers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { Runner } from "../../../src/playground/scripts/runner.js";

test("typing in an endless loop leaves two workers behind, and not one for each key", async (context) => {
  /** @type {string[]} */
  const started = [];
  class EndlessWorker {
    /** @param {[unknown, string]} message */
    postMessage([, request]) {
      started.push(JSON.parse(request).key);
    }

    terminate() {}
  }
  Object.assign(globalThis, { Worker: EndlessWorker });
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const runner = new Runner("engine.js");
  runner.loading = Promise.resolve({});
  for (const key of "abcdefgh") {
    runner.cancel();
    void runner.run({ key });
    await settle();
    context.mock.timers.tick(150);
  }
  context.mock.timers.tick(1000);
  await settle();
  assert.deepEqual(started, ["a", "b", "h"]);
});
