// Decides which program the engine runs. It runs one at a time, and the one that was changed last comes first.

/** @import { Answer } from "./types.js" */

/** After this many milliseconds, the reader is told that a run is still going, and can stop it. */
const SLOW_AFTER = 1000;

/**
 * @typedef {object} Engine
 * @property {(root: number) => Promise<Answer[]>} run Runs a program with its edits as they are now.
 * @property {() => void} cancel Ends the current run, whose promise need never settle.
 */

/**
 * What happens to a program's run: it is `waiting`, it is `slow`, the reader has `stopped` it, or it has given answers.
 * @typedef {"waiting" | "slow" | "stopped" | Answer[]} Progress
 */

export class Scheduler {
  /**
   * @param {Engine} engine
   * @param {(root: number, progress: Progress) => void} report
   */
  constructor(engine, report) {
    this.engine = engine;
    this.report = report;
    /** @type {number[]} The programs that have no result yet. The first of them is running. */
    this.queue = [];
    /** @type {Map<number, ReturnType<typeof setTimeout>>} */
    this.timers = new Map();
    /** Counts the runs, so that the answer of a cancelled one can be told. */
    this.runs = 0;
  }

  /**
   * Runs a program. Another that is running is cancelled, and starts again afterwards.
   * @param {number} root
   */
  start(root) {
    this.forget(root);
    this.queue.unshift(root);
    this.timers.set(
      root,
      setTimeout(() => this.report(root, "slow"), SLOW_AFTER),
    );
    this.report(root, "waiting");
    void this.runFirst();
  }

  /**
   * Ends a program's run, if it has one, and reports `outcome` for it.
   * @param {number} root
   * @param {Progress} outcome
   */
  end(root, outcome) {
    const wasRunning = this.queue[0] === root;
    this.forget(root);
    this.report(root, outcome);
    if (wasRunning) {
      void this.runFirst();
    }
  }

  /** @param {number} root */
  forget(root) {
    clearTimeout(this.timers.get(root));
    this.queue = this.queue.filter((other) => other !== root);
  }

  async runFirst() {
    this.engine.cancel();
    this.runs += 1;
    const [run, root] = [this.runs, this.queue.at(0)];
    if (root !== undefined) {
      const answers = await this.engine.run(root);
      if (run === this.runs) {
        this.end(root, answers);
      }
    }
  }
}
