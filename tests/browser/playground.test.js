// What a reader can do in the playground, and where it works.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, go, launch, makeBook, sees, serve, visit } from "./support.js";

/** @typedef {import("./support.js").Page} Page */

const FIRST = "var s []int\ns = append(s, 1)\nfmt.Println(cap(s)) // 4";
const CHAPTER = [
  "# Chapter\n\n",
  go("", FIRST),
  "It has room for {{#slicegrow cap(s)}}.\n\n",
  go(",continue", "# n := len(s)\nfmt.Println(n * 111)"),
  "> - Nested:\n>\n>   ```slicegrow\n>   len = 2\n>   append = 3\n>   expect = [6]\n>   ```\n\n",
  go("playground=false fold=true", 'fmt.Println("fixed")\n// Output: fixed'),
].join("");
const CHAPTERS = { "deep/er/a.md": CHAPTER, "b.md": go("playground=full", "fmt.Println(42)"), "c.md": go("show=output", FIRST) };
const root = makeBook(CHAPTERS);
const [site, browser] = await Promise.all([serve(root), launch()]);
const address = `${site}deep/er/a.html`;
after(() => browser.close());

/** @param {Page} page @param {number} at */
function blockOf(page, at) {
  const all = page.locator(".sg-play").nth(at);
  /** @param {string} name */
  const control = (name) => all.locator(`[name=${name}]`);
  return {
    all,
    control,
    /** @param {string} code */
    async type(code) {
      await control("edit").click();
      await control("code").fill(code);
    },
    /** @param {string | RegExp} text */
    shows: (text) => sees(all.locator(".sg-results"), text),
  };
}

test("the engine is fetched on first use, once, and nothing comes from another site", () =>
  visit(browser, address, async (page, requests) => {
    const engines = () => requests.filter((request) => request.includes("slicegrow-engine")).length;
    const first = blockOf(page, 0);
    await first.shows("The author's results");
    assert.deepEqual([engines(), await page.locator(".sg-play").count()], [0, 3]);
    await first.control("go").selectOption("1.24");
    await first.shows(/^1$/);
    await first.shows("Your results, not the author's");
    await first.control("arch").selectOption("386");
    await first.shows(/^2$/);
    assert.equal(await blockOf(page, 1).control("go").inputValue(), "1.24");
    assert.equal(engines(), 1);
    assert.deepEqual(requests.filter((request) => !request.replace("blob:", "").startsWith(new URL(site).origin)), []);
  }));

test("all releases are compared in one click, and another view can be chosen", () =>
  visit(browser, address, async (page) => {
    const first = blockOf(page, 0);
    await first.control("compare").click();
    await first.shows("Go 1.8–1.24");
    assert.deepEqual(await first.all.locator(".sg-live samp").allInnerTexts(), ["1", "4"]);
    await first.control("compare").click();
    await first.shows("The author's results");
    await first.control("show").selectOption("escape");
    await first.shows("does not escape");
    await first.control("show").selectOption("steps");
    await first.all.getByRole("button", { name: "Next" }).click();
    await first.shows("Step 2 of 4");
    await blockOf(page, 1).shows("The author's results");
  }));

test("another view brings the code into sight", () =>
  visit(browser, `${site}c.html`, async (page) => {
    await blockOf(page, 0).control("show").selectOption("escape");
    await blockOf(page, 0).shows("on line 2");
    assert.ok(await blockOf(page, 0).control("code").isVisible());
  }));

test("an edit reaches later blocks and prose, breaks no claim, and Reset brings the author's back", () =>
  visit(browser, address, async (page) => {
    const [first, second, value] = [blockOf(page, 0), blockOf(page, 1), page.locator(".sg-value")];
    await first.type(FIRST.replace("1)", "1, 2, 3, 4, 5)"));
    await second.shows("555");
    await second.shows("not the author's");
    assert.deepEqual([await value.innerText(), await value.getAttribute("title")], ["6", "Your results, not the author's"]);
    await first.control("reset").click();
    await second.shows("111");
    assert.deepEqual([await value.innerText(), await first.control("code").isVisible(), await page.locator(".sg-yours").count()], ["4", false, 0]);
    await second.control("edit").click();
    assert.equal(await second.control("code").inputValue(), "n := len(s)\nfmt.Println(n * 111)");
  }));

test("values in a heading, in Chinese bold text and in SVG follow an edit, also if the first block is in a footnote", async () => {
  const prose = '## Room for @\n\n容量是**@**个 ![room for @](x.png)\n\n<svg><text y="20">@</text><circle r="1"/></svg>\n';
  const footnote = "Text[^n]\n\n[^n]: ```slicegrow\n    until = 2\n    ```\n\n";
  const own = await serve(makeBook({ "a.md": `# A\n\n${footnote}${go("", FIRST)}${prose.replaceAll("@", "{{#slicegrow cap(s)}}")}` }));
  await visit(browser, `${own}a.html`, async (page) => {
    await blockOf(page, 0).type(FIRST.replace("1)", "1, 2, 3, 4, 5)"));
    await sees(page.locator("main h2"), "Room for 6");
    const texts = await Promise.all(["main strong", "main svg:has(circle[r='1']) text"].map((part) => page.locator(part).textContent()));
    assert.deepEqual([...texts, await page.locator("main img").first().getAttribute("alt")], ["6", "6", "room for 4"]);
    assert.deepEqual([...new Set(await page.locator(".sg-value").allTextContents())], ["6"]);
  });
});

test("a settings block has fields, and a wrong one is marked", () =>
  visit(browser, address, async (page) => {
    const table = blockOf(page, 2);
    await table.control("edit").click();
    assert.deepEqual(await table.all.locator("label [name]").evaluateAll((all) => all.map((one) => one.getAttribute("name"))), ["elem", "len", "cap", "append", "until", "storage"]);
    await table.control("len").fill("512");
    await table.shows("848");
    await table.control("elem").fill("nothing");
    await table.shows("undefined: nothing");
    assert.equal(await table.control("elem").getAttribute("aria-invalid"), "true");
  }));

test("an error is marked at its place with its hint, and the last good result stays as stale", () =>
  visit(browser, address, async (page) => {
    const first = blockOf(page, 0);
    await first.type("s := []int{7, 7}\nfmt.Println(s)");
    await first.shows("[7 7]");
    await first.control("code").fill("s := []int{7, 7} // 😀\nappend(s, 1)");
    await first.shows("Hint: keep the result");
    await first.shows("[7 7]");
    assert.equal(await first.all.locator("mark").innerText(), "append(s, 1)");
    assert.equal(await first.all.locator(".sg-live").evaluate((live) => getComputedStyle(live).filter), "grayscale(1)");
    await blockOf(page, 1).shows("Another block");
  }));

test("the editor highlights, indents, undoes, and keeps neither the keyboard nor gives it to mdBook", () =>
  visit(browser, address, async (page) => {
    const [first, { keyboard }] = [blockOf(page, 0), page];
    const text = () => first.control("code").inputValue();
    await first.control("edit").click();
    await keyboard.press("Control+a");
    await keyboard.press("Delete");
    await keyboard.type("for range 2 {\nprint(\"s?/\")\n}");
    assert.equal(await text(), 'for range 2 {\n\tprint("s?/")\n}');
    assert.equal(await first.all.locator(".sg-editor .hljs-keyword").first().innerText(), "for");
    await first.shows("s?/s?/");
    for (const key of ["ArrowLeft", "ArrowRight", "Control+a", "Tab"]) await keyboard.press(key);
    assert.equal(await text(), '\tfor range 2 {\n\t\tprint("s?/")\n\t}');
    await keyboard.press("Control+z");
    assert.equal(await text(), 'for range 2 {\n\tprint("s?/")\n}');
    await keyboard.press("Shift+Tab");
    assert.equal(await text(), 'for range 2 {\nprint("s?/")\n}');
    await keyboard.press("Escape");
    await keyboard.press("Tab");
    assert.notEqual(await page.evaluate(() => document.activeElement?.localName), "textarea");
    assert.equal(page.url(), address);
    assert.equal(await page.locator("[id$=searchbar]").isVisible(), false);
  }));

for (const [language, edit, yours, answer] of [
  ["en", "Edit", "Your results", "cell outside every slice's length"],
  ["zh-CN", "编辑", "你的结果", "不在任何切片长度之内的格子"],
  ["zh-TW", "編輯", "你的結果", "不在任何切片長度之內的格子"],
]) {
  test(`a phone with an input method edits a book in ${language}`, async () => {
    const phone = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
    const own = `${await serve(makeBook(CHAPTERS, { language }))}deep/er/a.html`;
    await visit(browser, own, async (page) => {
      const [first, input] = [blockOf(page, 0), await page.context().newCDPSession(page)];
      await first.all.getByRole("button", { name: edit }).tap();
      await first.control("code").fill('s := make([]int, 1, 2) // a comment that is too long for a phone\nprint("")');
      await first.shows(yours);
      await first.control("code").evaluate((area) => /** @type {HTMLTextAreaElement} */ (area).setSelectionRange(72, 72));
      await input.send("Input.imeSetComposition", { text: "qie pian", selectionStart: 8, selectionEnd: 8 });
      await sees(first.all.locator(".sg-editor"), "qie pian");
      await input.send("Input.insertText", { text: "切片" });
      await first.shows(/^切片$/);
      await first.control("show").selectOption("memory");
      await first.all.locator(`[data-text="${answer}"]`).waitFor();
      assert.ok(await page.evaluate(() => [document.documentElement, ...document.querySelectorAll(".content")].every((all) => all.scrollWidth <= 391)));
    }, phone);
  });
}

test("a link carries an edit, as text and with a label", async () => {
  const code = 's := []string{"</textarea><img src=x onerror=document.title=1>"}\nfmt.Println(s, "切片")';
  let link = "";
  await visit(browser, address, async (page) => {
    const first = blockOf(page, 0);
    await first.type(code);
    await first.control("go").selectOption("1.20");
    await first.control("link").click();
    link = page.url();
  });
  await visit(browser, link, async (page) => {
    const first = blockOf(page, 0);
    await first.shows("onerror=document.title=1>] 切片");
    await first.shows("From a link: not the author's version");
    assert.deepEqual([await first.control("code").inputValue(), await first.control("go").inputValue(), await page.locator("main img").count()], [code, "1.20", 0]);
  });
  const forged = Buffer.from(JSON.stringify([0, { 0: { go: "<b>", caption: "x", code: 5 }, 4: { code: "print(1)" } }])).toString("base64url");
  for (const fragment of [forged, link.split("=")[1].slice(0, 30), "%"]) {
    await visit(browser, `${address}#slicegrow=${fragment}`, async (page) => {
      await blockOf(page, 0).shows("The author's results");
      assert.equal(await page.locator(".sg-yours, [aria-busy]").count(), 0);
    });
  }
});

test("an endless loop leaves the page alive, and the next edit ends it", () =>
  visit(browser, address, async (page) => {
    const first = blockOf(page, 0);
    const started = page.waitForEvent("worker");
    await first.type("s := []int{}\nfor {}");
    const ended = (await started).waitForEvent("close");
    assert.equal(await first.all.locator("[aria-busy]").count(), 1);
    await first.control("code").fill('s := []int{}\nprint("after")');
    await ended;
    await first.shows(/^after$/);
  }));

test("the deepest nesting and the largest memory run, and one step more is refused", () =>
  visit(browser, `${site}b.html`, async (page) => {
    const only = blockOf(page, 0);
    /** @param {number} depth */
    const nestings = (depth) => [
      `print(${"(".repeat(depth)}701${")".repeat(depth)})`,
      `${"if true {".repeat(depth / 2)}print(702)${"}".repeat(depth / 2)}`,
      `${"func() {".repeat(depth / 3)}print(703)${"}()\n".repeat(depth / 3)}`,
      `var s ${"[]".repeat(depth)}int\nprint(704 + len(s))`,
      `n := 0\nprint(705${" + n".repeat(depth)})`,
    ];
    for (const [at, code] of nestings(192).entries()) {
      await only.control("code").fill(code);
      await only.shows(new RegExp(`^${701 + at}$`));
    }
    for (const [code, result] of [
      [nestings(5000)[0], /nests more than/],
      ["func f(n int) int { if n == 0 { return 0 }; return f(n-1) + 1 }\nprint(f(99000))", /^99000$/],
      ["s := make([]byte, 400<<20)\nfor i := 0; i < len(s); i += 512 { s[i] = 1 }\nprint(len(s))", /^419430400$/],
      ["var all [][]byte\nfor { all = append(all, make([]byte, 200<<10)) }", /needs more than 512 MiB/],
    ]) {
      await only.control("code").fill(String(code));
      await only.shows(result);
    }
  }));

test("an engine that fails to load leaves the author's results, and is tried again", () =>
  visit(browser, address, async (page) => {
    const first = blockOf(page, 0);
    await page.route("**/slicegrow-engine-*", (route) => route.abort(), { times: 1 });
    await first.control("go").selectOption("1.24");
    await first.shows("could not be loaded");
    await first.shows(/^4$/);
    assert.doesNotMatch(await first.all.locator(".sg-state").innerText(), /Your results/);
    await first.control("go").selectOption("1.23");
    await first.shows(/^1$/);
  }));

test("each example of the full page runs", () =>
  visit(browser, `${site}b.html`, async (page) => {
    const only = blockOf(page, 0);
    assert.equal(await page.locator(".nav-chapters:visible").count(), 0);
    const results = ["are the same cell", "2560", "Go 1.16–1.24", "Step 1 of", "lets it escape", "keeps 1 MiB"];
    for (const [at, result] of results.entries()) {
      await only.control("example").selectOption(String(at));
      await only.shows(result);
    }
  }));

test("it works from disk, and in the copy of the first chapter at the top", async () => {
  for (const own of [`${site}index.html`, pathToFileURL(`${root}/book/deep/er/a.html`).href]) {
    await visit(browser, own, async (page) => {
      await blockOf(page, 0).type('s := []int{}\nprint("here")');
      await blockOf(page, 0).shows(/^here$/);
    });
  }
});

test("the page is complete without scripts and in print", async () => {
  /** @param {Page} page */
  async function isStatic(page) {
    for (const text of ["s = append(s, 1)", /^111$/, "old cap"]) await sees(page.locator("main"), text);
    assert.equal(await page.locator(".sg-bar").filter({ visible: true }).count(), 0);
  }
  await visit(browser, address, isStatic, { javaScriptEnabled: false });
  await visit(browser, address, (page) => page.emulateMedia({ media: "print" }).then(() => isStatic(page)));
  assert.doesNotMatch(readFileSync(`${root}/book/deep/er/a.html`, "utf8"), /Output: fixed/);
});

test("the engine's file is written once, takes the place of an older one, and nothing hides it from git", () => {
  const engines = () => readdirSync(`${root}/src`).filter((name) => name.endsWith(".js"));
  const [name] = engines();
  const written = statSync(`${root}/src/${name}`).mtimeMs;
  writeFileSync(`${root}/src/slicegrow-engine-0123456789abcdef.js`, 'self.slicegrowEngine = "";');
  build(root);
  assert.deepEqual([engines(), statSync(`${root}/src/${name}`).mtimeMs], [[name], written]);
  assert.deepEqual(readdirSync(`${root}/book`).filter((own) => own === name || own === ".gitignore"), [name]);
});
