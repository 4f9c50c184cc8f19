// Times the playground, inside the page. `.ci/playground timings` runs it.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { go, makeBook } from "./books.js";
import { visit } from "./support.js";

const CODE = "all := []int{1, 2, 3, 4}\ntop := append(all[:2], 9)\ntop = append(top, 5, 6)";
const HEAVY = new URL("../../benches/programs/heavy/", import.meta.url);
const root = makeBook({ "a.md": go("show=code,memory", CODE), "b.md": go("", "print(1)") });

/**
 * The milliseconds from using a control until the results or an error are laid out. A button is clicked, and any other gets `value`.
 * @param {import("./support.js").Page} page
 * @param {string} name
 * @param {string} value
 * @returns {Promise<number>}
 */
function time(page, name, value) {
  return page.run(
    async (own, text) => {
      const control = /** @type {HTMLElement} */ (document.querySelector(`[name=${own}]`));
      const live = /** @type {HTMLElement} */ (document.querySelector(".sg-live"));
      const problem = /** @type {HTMLElement} */ (document.querySelector(".sg-problem"));
      const shown = new Promise((changed) => {
        new MutationObserver(changed).observe(live, { childList: true });
        new MutationObserver(() => problem.hasChildNodes() && changed(null)).observe(problem, { childList: true });
      });
      const start = performance.now();
      if (control instanceof HTMLButtonElement) {
        control.click();
      } else {
        Object.assign(control, { value: text }).dispatchEvent(
          new Event(control instanceof HTMLSelectElement ? "change" : "input"),
        );
      }
      await shown;
      live.getBoundingClientRect();
      return performance.now() - start;
    },
    name,
    value,
  );
}

test("timings", async () => {
  /** @type {Record<string, number[]>} */
  const times = { "first click to result": [], "edit to picture": [], "all releases": [] };
  for (let round = 0; round < 7; round += 1) {
    await visit(root, "a.html", async (page) => {
      times["first click to result"].push(await time(page, "go", "1.24"));
      for (let edit = 0; edit < 5; edit += 1) {
        times["edit to picture"].push(await time(page, "code", `${CODE}\ntop[0] = ${edit}`));
      }
      times["all releases"].push(await time(page, "compare", ""));
    });
  }
  for (const [what, all] of Object.entries(times)) {
    const sorted = all.toSorted((a, b) => a - b).map(Math.round);
    console.log(`${what}: ${sorted[sorted.length >> 1]} ms (${sorted[0]} to ${sorted.at(-1)})`);
  }
});

/** @param {number[]} times @returns {number} */
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** The milliseconds that the command takes for a block, including its start. @param {string} code @returns {number} */
function timeCommand(code) {
  const start = performance.now();
  execFileSync("mdbook-slicegrow", ["render", "-"], { input: go("", code) });
  return performance.now() - start;
}

test("heavy programs, beside the command", () =>
  visit(root, "b.html", async (page) => {
    /** @type {(code: string) => Promise<number[]>} The median times in the page and with the command. */
    const timeBoth = async (code) => {
      const [inPage, native] = /** @type {number[][]} */ ([[], []]);
      for (let round = 0; round < 9; round += 1) {
        inPage.push(await time(page, "code", `${code}// ${round}`));
        native.push(timeCommand(code));
      }
      return [median(inPage), median(native)];
    };
    // Starting a process and laying out a page are not the engine's work, so the times of a trivial block are taken off.
    const [pageBase, nativeBase] = await timeBoth("print(2)\n");
    const ratios = [];
    for (const name of readdirSync(HEAVY)) {
      const [inPage, native] = await timeBoth(readFileSync(new URL(name, HEAVY), "utf8"));
      ratios.push((inPage - pageBase) / (native - nativeBase));
      console.log(`${name}: ${Math.round(inPage)} ms, ${ratios.at(-1)?.toFixed(1)} times the command's time`);
    }
    const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
    console.log(`heavy programs: ${mean.toFixed(1)} times the command's time on average`);
  }));

test("endless loops", async () => {
  for (const loop of [
    "for {\n}",
    "n := 0\nfor i := 0; i < 9; {\n\tn += i\n}",
    "s := []int{1}\nfor len(s) > 0 {\n\ts = append(s[1:], 1)\n}",
  ]) {
    await visit(root, "b.html", async (page) => {
      await time(page, "code", "print(2)");
      console.log(`${JSON.stringify(loop)}: ${Math.round(await time(page, "code", loop))} ms until the error`);
    });
  }
});
