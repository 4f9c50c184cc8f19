// Times the playground, inside the page. `.ci/playground timings` runs it.

import { test } from "node:test";
import { go, makeBook } from "./books.js";
import { visit } from "./support.js";

const CODE = "all := []int{1, 2, 3, 4}\ntop := append(all[:2], 9)\ntop = append(top, 5, 6)";
const root = makeBook({ "a.md": go("show=code,memory", CODE) });

/**
 * The milliseconds from using a control until the results are laid out. A button is clicked, and any other gets `value`.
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
      const shown = new Promise((changed) => new MutationObserver(changed).observe(live, { childList: true }));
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
