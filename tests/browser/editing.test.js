// Typing in the playground's editor, and what a reader is told about mistakes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Block, CHAPTERS, FIRST, FIVE, PATH } from "./blocks.js";
import { go, makeBook } from "./books.js";
import { BROWSER } from "./drivers.js";
import { eventually, visit } from "./support.js";

const PICTURED =
  "s := []int{1} // snapshot\n// snapshot: Again\nfor range 1 {\n\ts[0] = 2 // snapshot\n}\nprintln(s[0])\n// Output: 2";

const root = makeBook({
  ...CHAPTERS,
  "d.md": go("show=code,memory vars=s", "s := []int{1}"),
  "e.md": go("show=code,memory", PICTURED) + go(",continue", "println(len(s)) // 1"),
  "f.md": go("fold=true", "println(1)"),
});

test("the editor highlights, numbers and indents, and keeps neither the keyboard nor gives it to mdBook", () =>
  visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    await first.write("");
    await page.type('for range 2 {\nprint("s?/")\n}');
    assert.equal(await first.value("code"), 'for range 2 {\n\tprint("s?/")\n}');
    assert.equal((await page.texts(".sg-editor .hljs-keyword"))[0], "for");
    assert.deepEqual(await page.texts(".sg-numbers"), ["1\n2\n3"]);
    await first.shows("s?/s?/");
    await page.press("ARROW_LEFT", "ARROW_RIGHT", "CONTROL+a", "TAB");
    assert.equal(await first.value("code"), '\tfor range 2 {\n\t\tprint("s?/")\n\t}');
    await page.press("CONTROL+z", "SHIFT+TAB");
    assert.equal(await first.value("code"), 'for range 2 {\nprint("s?/")\n}');
    await page.press("ESCAPE", "TAB");
    assert.notEqual(await page.run(() => document.activeElement?.localName), "textarea");
    assert.equal(await page.url(), page.site.address(PATH));
    assert.equal(await page.count("[id$=searchbar]"), 0);
  }));

test("undo takes back a word at a time, and stays within its block", () =>
  visit(root, PATH, async (page) => {
    const [first, second] = [new Block(page, 0), new Block(page, 2)];
    await second.write("print(2)");
    await first.write("// ");
    await page.type("one two");
    await page.press("CONTROL+z");
    assert.equal(await first.value("code"), "// one ");
    await page.press("CONTROL+y");
    assert.equal(await first.value("code"), "// one two");
    await page.press(...Array(8).fill("CONTROL+z"));
    assert.deepEqual([await first.value("code"), await second.value("code")], [FIRST, "print(2)"]);
  }));

test("Reset and an example can be undone", () =>
  visit(root, "b.html", async (page) => {
    const only = new Block(page, 0);
    await only.write("print(7)");
    await only.click("reset");
    await page.press("CONTROL+z");
    assert.equal(await only.value("code"), "print(7)");
    await only.choose("example", "1");
    await only.click("undo");
    assert.deepEqual([await only.value("code"), await only.value("show")], ["print(7)", ""]);
    await only.shows(/^7$/);
  }));

test("on a phone, Redo brings back what Undo took, and the buttons stay in place", () => {
  /** @param {import("./support.js").Page} page */
  async function check(page) {
    const first = new Block(page, 0);
    const places = () =>
      page.run(() =>
        [...document.querySelectorAll('[data-block="0"] .sg-actions button')].map((button) =>
          button.getBoundingClientRect(),
        ),
      );
    const longer = `${FIRST}${"\nprint(7)".repeat(4)}`;
    await first.write(longer);
    await first.shows("7777");
    await page.run(() => scrollTo(0, 200));
    const before = await places();
    await (await page.find(first.control("undo"))).click();
    assert.equal(await first.value("code"), FIRST);
    for (const [at, { x, y }] of (await places()).entries()) {
      assert.ok(Math.hypot(x - before[at].x, y - before[at].y) < 2, `button ${at} has moved`);
    }
    await first.click("redo");
    assert.equal(await first.value("code"), longer);
  }
  const book = makeBook({ "a.md": `${"Above.\n\n".repeat(6)}${go("", FIRST)}${"Below.\n\n".repeat(30)}` });
  return visit(book, "a.html", check, { isPhone: true });
});

test("a picker lists the author's choice once", () =>
  visit(root, PATH, async (page) => {
    const listed = await page.run(() =>
      [...document.querySelectorAll('[data-block="0"] option:not([hidden])')].map((option) => option.textContent),
    );
    assert.deepEqual(
      listed.filter((text) => text === "Go 1.27" || text === "amd64"),
      ["Go 1.27", "amd64"],
    );
  }));

test("the note that code prints nothing does not outlast that code", () =>
  visit(root, "c.html", async (page) => {
    const only = new Block(page, 0);
    await only.write("_ = 1");
    await only.shows("prints nothing");
    await only.write("println(typo)");
    await only.shows("undefined: typo");
    assert.doesNotMatch((await page.texts(".sg-results")).join(), /prints nothing|last good result/);
  }));

test("an arrow key turns no page while the reader works in a block", () =>
  visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    await first.write(FIVE);
    await first.shows(/^6$/);
    for (const clicked of [`${first.selector} .sg-live samp`, first.control("reset"), first.control("close")]) {
      await page.click(clicked);
      await page.press("ARROW_RIGHT");
      await page.driver.sleep(300);
      assert.equal(await page.url(), page.site.address(PATH));
    }
    await page.click("main");
    await page.run(() => /** @type {HTMLElement} */ (document.activeElement).blur());
    await page.press("ARROW_RIGHT");
    await page.sees("main", "42");
  }));

test("an error is marked at its place with its hint, and the last good result stays as stale", () =>
  visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    await first.write("s := []int{7, 7");
    await first.shows("the result of the author's code");
    await first.write("s := []int{7, 7}\nfmt.Println(s)");
    await first.shows("[7 7]");
    await first.write("s := []int{7, 7} // 😀\nappend(s, 1)");
    await first.shows("Hint: keep the result");
    await first.shows("Line 2");
    await first.shows("[7 7]");
    assert.deepEqual(await page.texts(".sg-editor mark"), ["append(s, 1)"]);
    assert.equal(await page.count(`${first.selector} .sg-stale`), 1);
    await new Block(page, 2).shows("Another block");
    await first.write("s := []int{}\nfmr.Println(s)");
    await first.shows(/did you mean `?fmt/);
  }));

test("what edited code prints is shown under any view, and a renamed variable is still drawn", () =>
  visit(root, "d.html", async (page) => {
    const only = new Block(page, 0);
    await only.write('renamed := []int{31}\nfmt.Println("printed", renamed)');
    await only.shows("printed [31]");
    assert.notEqual(await page.count('.sg-live [data-text="31"]'), 0);
  }));

test("the editor has no snapshot comments, and an error in the author's code is still marked at its place", () =>
  visit(root, "e.html", async (page) => {
    const first = new Block(page, 0);
    await first.choose("go", "1.21");
    assert.equal(await first.value("code"), "s := []int{1}\nfor range 1 {\n\ts[0] = 2\n}\nprintln(s[0])\n// Output: 2");
    await first.shows("Line 2");
    assert.deepEqual(await page.texts(".sg-editor mark"), ["1"]);
    assert.equal((await page.texts(".sg-numbers"))[0].trim(), "1\n2\n3\n4\n5\n6");
  }));

test("an edit marks the author's comments, also in a later block, until it is reset", () =>
  visit(root, "e.html", async (page) => {
    const first = new Block(page, 0);
    await first.open();
    assert.equal(await page.count(".sg-unchecked"), 0);
    await first.write("s := []int{7, 8} // mine\nprintln(s[0])\n// Output: 2");
    await page.press("ARROW_UP", "SPACE");
    await first.shows(/^7$/);
    assert.deepEqual(await page.texts("code .sg-unchecked"), ["// Output: 2", "// 1"]);
    await first.shows("may not be true");
    await new Block(page, 1).shows("may not be true");
    await first.click("reset");
    assert.equal(await page.count(".sg-unchecked"), 0);
  }));

test("on a phone, the output or the error stays in sight while the reader edits", () => {
  /** @param {import("./support.js").Page} page */
  async function check(page) {
    const first = new Block(page, 0);
    /** @param {string} selector */
    const isOnScreen = (selector) =>
      page.run((own) => {
        const { top = 0, bottom = 0 } = document.querySelector(own)?.getBoundingClientRect() ?? {};
        return top > 0 && bottom <= innerHeight;
      }, selector);
    const pictures = `s := []int{1}\n${"s[0]++\n".repeat(8)}`;
    await first.write(`${pictures}println(s[0] * 11)`);
    await page.sees(".sg-preview samp", /^99$/);
    assert.ok(await isOnScreen(".sg-preview samp"));
    assert.ok(!(await isOnScreen(".sg-live samp")));
    await (await page.find(first.control("results"))).click();
    await eventually(async () => assert.ok(await isOnScreen(".sg-live samp")));
    await eventually(async () => assert.equal(await page.count(".sg-preview"), 0));
    await first.write(`${pictures}println(typo)${"\n".repeat(60)}`);
    await page.run(() => scrollTo(0, 0));
    await page.sees(".sg-preview samp", "undefined: typo");
  }
  return visit(root, "e.html", check, { isPhone: true });
});

test("the output of a closed fold is not repeated", () =>
  visit(root, "f.html", async (page) => {
    const only = new Block(page, 0);
    await only.write(`println(6 * 7)${"\n".repeat(90)}`);
    await only.shows("Your results");
    await page.run(() => scrollTo(0, 0));
    await page.sees(".sg-preview", "Go to the results");
    assert.equal((await page.texts(".sg-preview samp")).join(""), "");
  }));

for (const [language, edit, yours, label] of [
  ["en", "Edit", "Your results", "Element type"],
  ["zh-CN", "编辑", "你的结果", "元素类型"],
  ["zh-TW", "編輯", "你的結果", "元素型別"],
]) {
  test(`a phone edits a book in ${language}`, () => {
    /** @param {import("./support.js").Page} page */
    async function check(page) {
      const first = new Block(page, 0);
      assert.equal(await page.attribute(first.control("edit"), "aria-label"), edit);
      await first.write("s := make([]int, 1, 2) // a comment that is too long for a phone\nprint(len(t))");
      await first.shows(language === "en" ? "undefined: t" : /[没沒]有定[义義]/);
      await first.write("s := make([]int, 1, 2) // a comment that is too long for a phone");
      await first.choose("show", "memory");
      await first.shows(yours);
      await new Block(page, 3).open();
      await page.sees(".sg-fields", label);
      const widths = await page.run(() =>
        [...document.querySelectorAll("html, .content")].map((all) => all.scrollWidth),
      );
      assert.ok(Math.max(...widths) <= 376, `the page scrolls sideways: ${widths}`);
    }
    return visit(makeBook(CHAPTERS, { language }), PATH, check, { isPhone: true });
  });
}

test("an input method's text counts once it is chosen", { skip: BROWSER !== "chromium" && "needs DevTools" }, () =>
  visit(root, "b.html", async (page) => {
    const only = new Block(page, 0);
    await only.write('print("")');
    await page.press("ARROW_LEFT", "ARROW_LEFT");
    await page.devTools("Input.imeSetComposition", { text: "qie pian", selectionStart: 8, selectionEnd: 8 });
    await page.sees(".sg-editor", "qie pian");
    await page.devTools("Input.insertText", { text: "切片" });
    await only.shows(/^切片$/);
    await page.press("CONTROL+z");
    assert.equal(await only.value("code"), 'print("")');
  }),
);
