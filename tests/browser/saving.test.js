// A reader's work is kept through a reload, Back, a link and a change by the author.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Block, CHAPTER, CHAPTERS, FIRST, FIVE, PATH } from "./blocks.js";
import { go, makeBook } from "./books.js";
import { eventually, visit } from "./support.js";

const root = makeBook(CHAPTERS);
const SEVEN = "s := []int{}\nprint(7)";

/**
 * The part after `#` of a link that the first block makes for `code` and Go 1.20.
 * @param {string} code
 * @returns {Promise<string>}
 */
async function linkTo(code) {
  let hash = "";
  await visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    await first.write(code);
    await first.choose("go", "1.20");
    await first.click("link");
    hash = new URL(await page.url()).hash;
  });
  return hash;
}

test("an edit is still there after a reload, and after another chapter", () =>
  visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    await first.write(FIVE);
    await page.reload();
    await first.shows(/^6$/);
    await page.open("c.html");
    await first.shows(/^4$/);
    await page.open(PATH);
    await first.shows(/^6$/);
    assert.equal(await first.value("code"), FIVE);
    await first.click("reset");
    await page.reload();
    assert.deepEqual([await first.isOpen(), await page.count(".sg-offer")], [false, 0]);
    await first.open();
    await first.listEarlier();
    await page.sees(".sg-offer", "s = append(s, 1, 2, 3, 4, 5)");
    await first.click("accept");
    await first.shows(/^6$/);
  }));

test("a program that is typed over or undone is listed after a reload, as text, and any can be brought back", () =>
  visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    const markup = `${FIRST}\nprint("<img src=x>")`;
    await first.write(markup);
    await page.press("CONTROL+a", "x");
    await first.write(SEVEN);
    await first.click("undo");
    await page.reload();
    await first.listEarlier();
    assert.deepEqual(await page.texts(".sg-offer samp"), [SEVEN, 'print("<img src=x>")']);
    await page.sees(".sg-offer", "up to 100 earlier edits");
    await page.click(".sg-offer li:last-child button");
    assert.deepEqual([await first.value("code"), await page.count(".sg-unsaved")], [markup, 0]);
  }));

test("an earlier edit of a table shows its fields", () =>
  visit(root, PATH, async (page) => {
    const table = new Block(page, 3);
    await table.write("string", "elem");
    await table.click("reset");
    await table.listEarlier();
    await page.sees(".sg-offer samp", "Element type = string");
  }));

test("after Back, the pickers say what the results are for", () =>
  visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    await first.choose("go", "1.17");
    await first.choose("arch", "386");
    await first.shows(/^2$/);
    await page.driver.get(page.site.address("b.html"));
    await page.back();
    await first.shows(/^2$/);
    assert.deepEqual([await first.value("go"), await first.value("arch")], ["1.17", "386"]);
  }));

test("without storage all else works, and the pickers still fit the results after Back", () => {
  const script = 'Object.defineProperty(self, "localStorage", { get() { throw new Error("denied") } });';
  /** @param {import("./support.js").Page} page */
  async function check(page) {
    const first = new Block(page, 0);
    await first.choose("go", "1.17");
    await first.shows(/^1$/);
    await page.driver.get(page.site.address("b.html"));
    await page.back();
    // A browser may bring the page back as it was left, or load it anew.
    await first.shows((await first.value("go")) === "1.17" ? /^1$/ : /^4$/);
    // mdBook's own scripts don't all expect to be refused.
    page.site.errors = page.site.errors.filter((error) => !error.includes("denied"));
    await first.write(SEVEN);
    await first.shows(/^7$/);
    await page.sees(".sg-unsaved", "not saved");
  }
  return visit(root, PATH, check, { script });
});

test("if the author has changed the block, the author's is shown and the saved edit is offered", () =>
  visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    await first.write(SEVEN);
    page.site.root = makeBook({ ...CHAPTERS, "deep/er/a.md": CHAPTER.replace("append(s, 1)", "append(s, 2)") });
    await page.reload();
    await page.sees(".sg-offer", "The author has changed this block");
    await first.shows(/^4$/);
    await first.listEarlier();
    await first.click("accept");
    await first.shows(/^7$/);
    await page.reload();
    await first.shows(/^7$/);
    assert.equal(await page.count(".sg-offer"), 0);
  }));

test("the address follows the typing after Link, and the newest text wins over Back and a reload", () =>
  visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    await first.write(FIVE);
    await first.click("link");
    const linked = await page.url();
    await first.write(SEVEN);
    assert.notEqual(await page.url(), linked);
    await page.reload();
    assert.equal(await first.value("code"), SEVEN);
    await page.driver.get(page.site.address(PATH));
    await first.write(`${SEVEN}\n// newest`);
    await page.back();
    await eventually(async () => assert.match(await page.url(), /#slicegrow=/));
    await eventually(async () => assert.equal(await first.value("code"), `${SEVEN}\n// newest`));
  }));

test("a link carries an edit as text, and leaves the visitor's own edit on offer", async () => {
  const code = 's := []string{"</textarea><img src=x onerror=document.title=1>"}\nfmt.Println(s, "切片")';
  const hash = await linkTo(code);
  await visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    await first.write(SEVEN);
    await page.open(PATH + hash);
    await first.shows("onerror=document.title=1>] 切片");
    await first.shows("From a link: not the author's version");
    assert.deepEqual([await first.value("code"), await first.value("go")], [code, "1.20"]);
    assert.equal(await page.count("main img"), 0);
    await first.listEarlier();
    await first.click("accept");
    assert.equal(await first.value("code"), SEVEN);
  });
});

test("a link finds its block after the author has added one above it", async () => {
  const hash = await linkTo(SEVEN);
  const longer = makeBook({ ...CHAPTERS, "deep/er/a.md": go("", "print(0)") + CHAPTER });
  await visit(longer, PATH + hash, async (page) => {
    await new Block(page, 1).shows(/^7$/);
    assert.equal(await new Block(page, 0).isOpen(), false);
  });
});

test("a link of version 1 opens", () => {
  const json = JSON.stringify([0, { 0: { code: FIRST.replace("cap(s)", "cap(s) * 100"), go: "1.24" } }]);
  return visit(root, `${PATH}#slicegrow=${Buffer.from(json).toString("base64url")}`, async (page) => {
    await new Block(page, 0).shows(/^100$/);
  });
});

test("a damaged link gets a message, and a forged one changes only what a reader could", async () => {
  const cutShort = (await linkTo(SEVEN)).slice(0, 60);
  for (const hash of [cutShort, "#slicegrow=%"]) {
    await visit(root, PATH + hash, async (page) => {
      await page.sees(".sg-notice", "This link can't be opened");
      assert.equal(await page.count(".sg-yours"), 0);
    });
  }
  const forged = JSON.stringify([0, { 0: { go: "<b>", caption: "x" }, 2: { playground: "full" } }]);
  await visit(root, `${PATH}#slicegrow=${Buffer.from(forged).toString("base64url")}`, async (page) => {
    assert.equal(await page.count(".sg-yours, [aria-busy=true]"), 0);
  });
});
