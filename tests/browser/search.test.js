// What a reader is told when mdBook's search can't find a Chinese word.

import assert from "node:assert/strict";
import { test } from "node:test";
import { go, makeBook } from "./books.js";
import { eventually, visit } from "./support.js";

const CHAPTERS = {
  "deep/fold.md": `# 容量\n\nappend\n\n${go("fold=true", "print(1)")}`,
  "steps.md": go("show=steps", "s := []int{1}\nprint(len(s))"),
};
const simplified = makeBook(CHAPTERS, { language: "zh-CN", playground: false });

/**
 * @param {import("./support.js").Page} page
 * @param {string} query
 */
async function search(page, query) {
  await page.open(`${(await page.url()).split("?")[0]}?search=${encodeURIComponent(query)}`);
  await page.sees("[id$=searchresults-header]", query);
}

test("only a Chinese query without results gets the hint, once, in the book's language", async () => {
  for (const [book, path, words] of [
    [simplified, "deep/fold.html", "找不到中文词语"],
    [simplified, "steps.html", "找不到中文词语"],
    [makeBook(CHAPTERS, { language: "zh-TW" }), "steps.html", "找不到中文詞語"],
  ]) {
    await visit(book, path, async (page) => {
      await search(page, "容量");
      await page.sees(".sg-search-hint", words);
      assert.equal(await page.count(".sg-search-hint"), 1);
      for (const query of ["zebra", "append 容量"]) {
        await search(page, query);
        assert.equal(await page.count(".sg-search-hint"), 0);
      }
    });
  }
});

test("the hint leads to the whole book, without the dialog for printing", () => {
  /** @param {import("./support.js").Page} page */
  async function check(page) {
    await search(page, "容量");
    await page.click(".sg-search-hint a");
    await page.sees("main", /容量[^]*len\(s\)/);
    await page.driver.sleep(1000);
    assert.notEqual(await page.driver.getTitle(), "printed");
    await page.open("print.html");
    await eventually(async () => assert.equal(await page.driver.getTitle(), "printed"));
  }
  return visit(simplified, "deep/fold.html", check, { script: 'window.print = () => { document.title = "printed" };' });
});

test("without a print page, the hint has no link", () =>
  visit(simplified, "steps.html?search=append", async (page) => {
    await page.sees("[id$=searchresults-header]", "append");
    await page.run(() => document.querySelector('a[href$="print.html"]')?.remove());
    await page.fill("input[type=search]", "容量");
    await page.press("END");
    await page.sees(".sg-search-hint", "请在各章中");
    assert.equal(await page.count(".sg-search-hint a"), 0);
  }));

test("a theme with other elements for the search is left alone", () => {
  // This listener runs after mdBook's script has found its elements, and before the plugin's looks for them.
  const script = `addEventListener("DOMContentLoaded", () => {
    document.querySelector("[id$=searchresults]").id = "other";
  });`;
  /** @param {import("./support.js").Page} page */
  async function check(page) {
    await search(page, "容量");
    assert.equal(await page.count(".sg-search-hint"), 0);
  }
  return visit(simplified, "steps.html", check, { script });
});
