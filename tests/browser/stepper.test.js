// The stepper. Only the last test has the playground.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { Block } from "./blocks.js";
import { go, makeBook } from "./books.js";
import { BROWSER } from "./drivers.js";
import { eventually, visit } from "./support.js";

/** @import { Page } from "./support.js" */

const CALL = `func grow(s []int) []int {
	s = append(s, 2)
	return s
}

a := []int{1}
b := grow(a)
fmt.Println(a, b)`;

const PANIC = `# var s []int
for i := range 12 {
	fmt.Println("turn", i, "\\n-")
}
s[0] = 1`;

/** Its picture is both wider and taller than a phone, and it writes to opposite corners. */
const LARGE = `a := make([]int, 14)
b := []int{1}
c := []int{2}
d := []int{3}
a[13] = 1
d[0] = 7
a[0] = 2`;

/** Both its steps and the frames that stand in for them are large enough to be packed. */
const PACKED = `${Array.from({ length: 6 }, (_, at) => `s${at} := make([]int, 16)`).join("\n")}
for i := range 12 {
	s5[i] = 100 + i
	fmt.Println("切片 <&>", i)
}`;

const root = makeBook(
  {
    "call.md": `# Call\n\n${go("show=steps,output", `${CALL}\n// Output: [1] [1 2]`)}`,
    "panic.md": go("show=steps should_panic", PANIC),
    "packed.md": go("show=steps", PACKED),
    "large.md": `# Large\n\n${"Some text.\n\n".repeat(11)}${go("show=steps", LARGE)}`,
  },
  { playground: false },
);

const [BACK, NEXT] = ['[data-move="-1"]', '[data-move="1"]'];

/**
 * @param {Page} page
 * @param {string} selector
 */
function boxOf(page, selector) {
  return page.run((own) => {
    const { x, y, width, height } = /** @type {Element} */ (document.querySelector(own)).getBoundingClientRect();
    return [x, y + scrollY, width, height];
  }, selector);
}

/**
 * Whether the last line of the last match is in the window, and is not cut off by an element that scrolls.
 * @param {Page} page
 * @param {string} selector
 */
function isInView(page, selector) {
  return page.run((own) => {
    const element = /** @type {Element} */ ([...document.querySelectorAll(own)].at(-1));
    const box = /** @type {DOMRect} */ ([...element.getClientRects()].at(-1));
    const frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
    for (let outer = element.parentElement; outer && outer.localName !== "main"; outer = outer.parentElement) {
      if (getComputedStyle(outer).overflow !== "visible") {
        frames.push(outer.getBoundingClientRect());
      }
    }
    const holds = (/** @type {DOMRect} */ frame) =>
      Math.max(frame.left - box.left, frame.top - box.top, box.right - frame.right, box.bottom - frame.bottom) <= 1;
    return frames.every(holds);
  }, selector);
}

/**
 * Clicks one of mdBook's buttons on the stepper's code. They appear only under the pointer.
 * @param {Page} page
 * @param {string} button
 */
async function clickCodeButton(page, button) {
  await page.driver
    .actions()
    .move({ origin: await page.find(".sg-code") })
    .perform();
  await eventually(async () => (await page.find(`.sg-code > .buttons ${button}`)).click());
}

/**
 * Uses the copy button and the eye button of a stepper for `PANIC`.
 * @param {Page} page
 */
async function checkCodeButtons(page) {
  const copied = async () => {
    // mdBook copies from a text area that it makes for the purpose.
    await page.run(() => {
      document.execCommand = () => {
        document.body.dataset.copied = /** @type {HTMLTextAreaElement} */ (document.body.lastElementChild).value;
        return true;
      };
    });
    await clickCodeButton(page, ".clip-button");
    return page.attribute("body", "data-copied");
  };
  const visible = PANIC.replace(/#.*\n/, "").replaceAll("\t", "    ");
  assert.equal((await copied())?.trimEnd(), visible);
  await clickCodeButton(page, '[title="Show hidden lines"]');
  await page.sees(".sg-code", "var s []int");
  assert.equal((await copied())?.trimEnd(), `var s []int\n${visible}`);
  await clickCodeButton(page, '[title="Hide lines"]');
  assert.equal(await page.count(".sg-code .boring"), 0);
  assert.deepEqual(await page.texts(".sg-code .hljs-keyword"), ["for", "range"]);
}

test("a book without the playground gets no file and no controls", () =>
  visit(root, "call.html", async (page) => {
    assert.deepEqual(readdirSync(`${root}/src`).toSorted(), [
      "SUMMARY.md",
      "call.md",
      "large.md",
      "packed.md",
      "panic.md",
    ]);
    assert.equal(await page.run(() => document.querySelector(".sg-play, .sg-data")), null);
  }));

test("buttons, the slider and the keys move through the steps, and nothing else moves", () =>
  visit(root, "call.html", async (page) => {
    const places = async () => [await boxOf(page, '.sg-now [data-text="[1]int"]'), await boxOf(page, ".sg-stepper")];
    await page.sees(".sg-title", "Step 1 of 6");
    await page.click(NEXT);
    await page.sees(".sg-line", "a := []int{1}");
    const before = await places();

    await page.press("ARROW_RIGHT", "ARROW_RIGHT");
    await page.sees(".sg-line", "s = append(s, 2)");
    assert.deepEqual(await page.texts(".sg-call"), ["b := grow(a)"]);
    assert.deepEqual(await page.texts(".sg-calls dt"), ["main", "grow"]);
    await page.sees(".sg-news", /s = \[1 2\] \(len 2, cap 2\).*array #2: new/);
    assert.deepEqual(await places(), before);

    await page.fill(".sg-stepper input", "5");
    assert.equal(await page.attribute(".sg-stepper input", "aria-valuetext"), "Step 6 of 6");
    await page.click(BACK);
    await page.sees(".sg-title", "Step 5 of 6");
    await page.press("HOME", "ARROW_LEFT");
    await page.sees(".sg-title", "Step 1 of 6");
    await page.press("END", "ARROW_RIGHT");
    await page.sees(".sg-title", "Step 6 of 6");
    assert.match(await page.url(), /call\.html$/, "mdBook has turned the page");
  }));

test("the output is nowhere on the page before the step that prints it", () =>
  visit(root, "call.html", async (page) => {
    // This leaves out the announcement for screen readers.
    const times = async () => (await page.texts("main"))[0].split(/(?<!prints )\[1\] \[1 2\]/).length - 1;
    await page.fill(".sg-stepper input", "4");
    assert.equal(await times(), 0);
    await page.click(NEXT);
    assert.equal(await times(), 1);
  }));

test("the output scrolls along, and the line that panics is marked when it does", () =>
  visit(root, "panic.html", async (page) => {
    await page.click(NEXT);
    assert.doesNotMatch((await page.texts("main"))[0], /index out of range/);
    assert.equal(await page.count(".sg-panic"), 0);
    await page.press("END");
    await page.sees(".sg-printed", "index out of range");
    assert.deepEqual(await page.texts(".sg-panic"), ["s[0] = 1"]);
    assert.ok(await isInView(page, ".sg-printed .sg-now"));
    assert.ok(!(await isInView(page, '.sg-printed [data-from="1"]')));
    await page.press("HOME", "ARROW_RIGHT");
    assert.ok(await isInView(page, '.sg-printed [data-from="1"]'));
  }));

test("the code has mdBook's buttons, and is highlighted as Go", () => visit(root, "panic.html", checkCodeButtons));

test("on a phone the buttons, the current line and the changed cell are in view together", () =>
  visit(
    root,
    "large.html",
    async (page) => {
      // The reader has only just scrolled to the buttons.
      await page.run((own) => document.querySelector(own)?.scrollIntoView({ block: "end" }), NEXT);
      for (let step = 1; step <= 7; step++) {
        await (await page.find(NEXT)).click();
        const change = step < 5 ? ".sg-heavy" : ".sg-stressed";
        for (const part of [BACK, NEXT, ".sg-line", `.sg-pictures > .sg-now ${change}`]) {
          assert.ok(await isInView(page, part), `${part} after ${step} clicks`);
        }
      }
    },
    { isPhone: true },
  ));

test("without scripts it is the code, the frames and the output", () =>
  visit(
    root,
    "call.html",
    async (page) => {
      assert.deepEqual([await page.count(".sg-stepper"), await page.count(".sg-sequence")], [0, 1]);
      await page.sees("main", /func grow[^]*\[1\] \[1 2\]/);
    },
    { policy: "script-src 'none'" },
  ));

test("a packed stepper has all its steps, and the shapes of only one", () =>
  visit(root, "packed.html", async (page) => {
    assert.equal(await page.count(".sg-stepper[data-packed]"), 1);
    await page.click(NEXT);
    await page.sees(".sg-line", "s0 := make");
    const before = await boxOf(page, ".sg-stepper");
    await page.press("END", "ARROW_LEFT");
    await page.sees(".sg-title", "Step 30 of 31");
    await page.sees(".sg-calls", "i = 11");
    await page.sees(".sg-printed", "切片 <&> 10");
    assert.doesNotMatch((await page.texts(".sg-printed"))[0], /<&> 11/);
    assert.equal(await page.count('.sg-pictures [data-text="111"]'), 1);
    assert.ok(await isInView(page, ".sg-pictures > .sg-now .sg-stressed"));
    assert.equal(await page.run(() => document.querySelectorAll(".sg-pictures svg:has(rect)").length), 1);
    assert.deepEqual(await boxOf(page, ".sg-stepper"), before);
  }));

test("a packed stepper is printed as pictures, and is text diagrams without scripts", async () => {
  await visit(root, "packed.html", async (page) => {
    const printed = await page.printedText();
    if (BROWSER === "webkit") {
      // The text of a layout lacks a picture's labels, since the style sheet takes them from attributes.
      const pictures = await page.run(() =>
        [...document.querySelectorAll(".slicegrow svg")]
          .filter((picture) => picture.getBoundingClientRect().height > 0)
          .map((picture) => picture.outerHTML),
      );
      assert.match(pictures.join(""), /"ptr"[^]*"111"/);
    } else {
      assert.match(printed, /s5 := make[^]*ptr[^]*111/);
    }
    assert.doesNotMatch(printed, /=====/);
  });
  await visit(root, "packed.html", (page) => page.sees("main", /111[^]*=====[^]*切片 <&> 11/), {
    policy: "script-src 'none'",
  });
});

test("a stepper that the playground inserts has the buttons too", () =>
  visit(makeBook({ "a.md": go("should_panic", PANIC) }), "a.html", async (page) => {
    await new Block(page, 0).choose("show", "steps");
    await page.sees(".sg-title", "Step 1 of");
    await page.click(NEXT);
    await page.sees(".sg-line", "fmt.Println");
    await checkCodeButtons(page);
  }));
