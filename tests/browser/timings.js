// Times the playground in Chromium, inside the page: `.ci/playground timings`.

import { go, launch, makeBook, serve, visit } from "./support.js";

const CODE = "all := []int{1, 2, 3, 4}\ntop := append(all[:2], 9)\ntop = append(top, 5, 6)";
const [site, browser] = await Promise.all([serve(makeBook({ "a.md": go("show=code,memory", CODE) })), launch()]);

/** From changing a control until the results are laid out. @param {import("./support.js").Page} page @param {string} name @param {string} value */
const time = (page, name, value) =>
  page.evaluate(async ([own, text]) => {
    const [control, live] = [`[name=${own}]`, ".sg-live"].map((selector) => /** @type {HTMLElement} */ (document.querySelector(selector)));
    const shown = new Promise((changed) => new MutationObserver(changed).observe(live, { childList: true }));
    const start = performance.now();
    Object.assign(control, { value: text }).dispatchEvent(new Event("input"));
    await shown;
    live.getBoundingClientRect();
    return performance.now() - start;
  }, [name, value]);

/** @type {Record<string, number[]>} */
const times = { "first click to result": [], "edit to picture": [], "all releases": [] };
for (let round = 0; round < 7; round++) {
  await visit(browser, `${site}a.html`, async (page) => {
    times["first click to result"].push(await time(page, "go", "1.24"));
    for (let edit = 0; edit < 5; edit++) times["edit to picture"].push(await time(page, "code", `${CODE}\ntop[0] = ${edit}`));
    times["all releases"].push(await time(page, "go", "all"));
  });
}
await browser.close();
for (const [what, all] of Object.entries(times)) {
  const sorted = all.toSorted((a, b) => a - b).map(Math.round);
  console.log(`${what}: ${sorted[sorted.length >> 1]} ms (${sorted[0]} to ${sorted.at(-1)})`);
}
