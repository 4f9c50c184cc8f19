// The stepper, in a book without the playground.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, test } from "node:test";
import { go, launch, makeBook, sees, serve, visit } from "./support.js";

const CODE = "func grow(s []int) []int {\n\ts = append(s, 2)\n\treturn s\n}\na := []int{1}\nb := grow(a)\nfmt.Println(a, b)";
const root = makeBook({ "a.md": `# A\n\n${go("show=steps", CODE)}`, "b.md": go("show=steps", CODE) }, { playground: false });
const [site, browser] = await Promise.all([serve(root), launch()]);
after(() => browser.close());

test("a book without the playground gets no file and no controls", () =>
  visit(browser, `${site}a.html`, async (page) => {
    assert.deepEqual(readdirSync(`${root}/src`).toSorted(), ["SUMMARY.md", "a.md", "b.md"]);
    assert.equal(await page.locator(".sg-play, .sg-data").count(), 0);
  }));

test("the stepper's code is highlighted as Go", () =>
  visit(browser, `${site}a.html`, async (page) => {
    assert.deepEqual(await page.locator(".sg-code .hljs-keyword").allTextContents().then((words) => words.filter((word) => word !== "int")), ["func", "return"]);
  }));

test("buttons, the slider and the keys move through the steps", () =>
  visit(browser, `${site}a.html`, async (page) => {
    const stepper = page.getByRole("group", { name: "step by step" });
    const line = () => stepper.locator(".sg-line").innerText();
    const firstArray = () => stepper.locator('.sg-now [data-text="[1]int"]').boundingBox();
    await sees(stepper, "Step 1 of 6");
    await stepper.getByRole("button", { name: "Next" }).click();
    assert.equal(await line(), "a := []int{1}");
    const [place, size] = [await firstArray(), await stepper.boundingBox()];

    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("ArrowRight");
    assert.equal((await line()).trim(), "s = append(s, 2)");
    assert.equal(await stepper.locator(".sg-call").innerText(), "b := grow(a)");
    assert.deepEqual(await stepper.locator(".sg-calls.sg-now dt").allInnerTexts(), ["main", "grow"]);
    assert.match((await stepper.getByRole("status").textContent()) ?? "", /s = \[1 2\] \(len 2, cap 2\).*array B: new/);
    assert.deepEqual([await firstArray(), await stepper.boundingBox()], [place, size]);
    assert.equal(await stepper.locator("samp").innerText(), "");

    await stepper.getByRole("slider").fill("5");
    assert.equal(await stepper.locator("samp").innerText(), "[1] [1 2]\n");
    assert.equal(await stepper.getByRole("slider").getAttribute("aria-valuetext"), "Step 6 of 6");
    await stepper.getByRole("button", { name: "Back" }).click();
    await sees(stepper, "Step 5 of 6");
    await page.keyboard.press("Home");
    await page.keyboard.press("ArrowLeft");
    await sees(stepper, "Step 1 of 6");
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowRight");
    await sees(stepper, "Step 6 of 6");
    assert.ok(page.url().endsWith("a.html"), "mdBook has turned the page");
  }));

test("without scripts and in print it is the memory view", async () => {
  /** @param {import("./support.js").Page} page */
  const inSight = (page) => Promise.all([".sg-stepper", ".sg-sequence"].map((part) => page.locator(part).isVisible()));
  await visit(browser, `${site}a.html`, async (page) => assert.deepEqual(await inSight(page), [false, true]), { javaScriptEnabled: false });
  await visit(browser, `${site}a.html`, async (page) => {
    assert.deepEqual(await inSight(page), [true, false]);
    await page.emulateMedia({ media: "print" });
    assert.deepEqual(await inSight(page), [false, true]);
  });
});
