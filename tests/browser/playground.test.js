// What a reader can do in the playground, and where it works.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Block, CHAPTERS, FIRST, FIVE, PATH } from "./blocks.js";
import { build, go, makeBook } from "./books.js";
import { eventually, visit } from "./support.js";

const root = makeBook(CHAPTERS);

test("at rest a block has one button beside mdBook's, and the engine is not fetched", () =>
  visit(root, PATH, async (page) => {
    await new Block(page, 0).shows(/^4$/);
    assert.equal(await page.count(".sg-play :is(button[name], select, input, textarea)"), 3);
    await page.driver
      .actions()
      .move({ origin: await page.find('[data-block="0"] > pre') })
      .perform();
    assert.equal(await page.count('[data-block="0"] > pre > .buttons > :is(.clip-button, .sg-open)'), 2);
    assert.equal((await page.texts(".sg-state")).join(""), "");
    assert.ok(!page.site.requests.some((path) => path.includes("slicegrow-engine")));
  }));

test("a click on the code opens the editor at that place, and selecting text does not", () =>
  visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    const word = await page.find(`${first.selector} > pre .hljs-comment`);
    await page.driver.actions().doubleClick(word).pause(600).perform();
    assert.equal(await first.isOpen(), false);
    await page.click("main h1");
    await page.driver.actions().click(word).perform();
    await eventually(async () => assert.ok(await first.isOpen()));
    await page.type("!");
    assert.match(await first.value("code"), /\)\) \/\/?!\/? 4$|\/\/ !4$/);
  }));

test("a release and an architecture hold for the chain, and only the book's own site is asked, once", () =>
  visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    await first.choose("go", "1.24");
    await first.shows(/^1$/);
    await first.shows("Your results, not the author's");
    await first.choose("arch", "386");
    await first.shows(/^2$/);
    assert.equal(await new Block(page, 2).value("go"), "1.24");
    assert.equal(page.site.requests.filter((path) => path.includes("slicegrow-engine")).length, 1);
    const fetched = await page.run(() => performance.getEntriesByType("resource").map(({ name }) => name));
    assert.deepEqual(
      fetched.filter((address) => !address.includes(page.site.address("/"))),
      [],
    );
  }));

test("a release is applied to the whole page in one step", () =>
  visit(root, PATH, async (page) => {
    const [first, table] = [new Block(page, 0), new Block(page, 3)];
    await first.choose("go", "1.17");
    await first.click("everywhere");
    await table.shows("Go 1.17");
    await first.choose("go", "");
    await first.click("everywhere");
    await eventually(async () => assert.equal(await page.count(".sg-yours"), 0));
  }));

test("comparing marks what differs, lists a release without a result, and ends at the reader's release", () =>
  visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    await first.choose("go", "1.20");
    await first.click("compare");
    await first.shows("Go 1.8–1.24");
    assert.deepEqual(await page.texts(`${first.selector} .sg-live samp`), ["1", "4"]);
    await first.write("var s []int\nfor i := range 1 {\n\ts = append(s, i)\n}\nfmt.Println(cap(s))");
    await first.shows(/1\.8–1\.21/);
    await first.write(FIRST);
    await first.click("compare");
    await eventually(async () => assert.deepEqual(await page.texts(`${first.selector} .sg-live samp`), ["1"]));
    assert.equal(await first.value("go"), "1.20");
  }));

test("another view can be chosen, and leaves the other blocks alone", () =>
  visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    await first.choose("show", "escape");
    await first.shows("does not escape");
    await first.choose("show", "steps");
    await first.shows("Step 1 of 4");
    assert.equal(await page.count('[data-block="2"] .sg-yours'), 0);
  }));

test("an edit reaches later blocks and prose, breaks no claim, and Reset brings the author's back", () =>
  visit(root, PATH, async (page) => {
    const [first, second] = [new Block(page, 0), new Block(page, 2)];
    await first.write(FIVE);
    await second.shows("555");
    await second.shows("not the author's");
    assert.deepEqual(await page.texts(".sg-value"), ["6"]);
    assert.equal(await page.attribute(".sg-value", "title"), "Your results, not the author's");
    await first.click("reset");
    await second.shows("111");
    assert.deepEqual([await page.texts(".sg-value"), await page.count(".sg-yours")], [["4"], 0]);
    await first.click("close");
    assert.equal(await first.isOpen(), false);
    await second.open();
    assert.equal(await second.value("code"), "n := len(s)\nfmt.Println(n * 111)");
  }));

test("values in a heading, in Chinese bold text and in SVG follow an edit, also if the first block is in a footnote", () => {
  const prose =
    '## Room for @\n\n容量是**@**个 ![room for @](x.png)\n\n<svg><text y="20">@</text><circle r="1"/></svg>\n';
  const footnote = "Text[^n]\n\n[^n]: ```slicegrow\n    until = 2\n    ```\n\n";
  const chapter = `# A\n\n${footnote}${go("", FIRST)}${prose.replaceAll("@", "{{#slicegrow cap(s)}}")}`;
  return visit(makeBook({ "a.md": chapter }), "a.html", async (page) => {
    await new Block(page, 1).write(FIVE);
    await page.sees("main h2", "Room for 6");
    assert.deepEqual(await page.texts("main strong, main svg:has(circle[r='1']) text"), ["6", "6"]);
    assert.equal(await page.attribute("main img", "alt"), "room for 4");
    const values = await page.run(() => [...document.querySelectorAll(".sg-value")].map((value) => value.textContent));
    assert.deepEqual([...new Set(values)], ["6"]);
  });
});

test("a settings block has fields with labels and defaults, and a wrong one is marked", () =>
  visit(root, PATH, async (page) => {
    const table = new Block(page, 3);
    await table.open();
    await page.sees(`${table.selector} .sg-fields`, "Element type");
    assert.equal(await page.attribute(table.control("elem"), "placeholder"), "int");
    await table.write("512", "len");
    await table.shows("848");
    await table.write("nothing", "elem");
    await table.shows("undefined: nothing");
    assert.equal(await page.attribute(table.control("elem"), "aria-invalid"), "true");
  }));

test("an endless loop leaves the page alive and offers Stop, and Reset or an edit ends it too", () =>
  visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    // Comparing runs the loop for longer than one release would.
    const endless = "s := []int{}\nfor {\n\ts = append(s[:0], 1)\n}";
    await first.write("print(typo)");
    await first.shows("undefined");
    await first.write(endless);
    await first.click("compare");
    await first.shows("Still running");
    assert.deepEqual(await page.texts(`${first.selector} .sg-problem p`), []);
    await first.click("stop");
    await first.shows("Stopped");
    await first.write(`${endless} `);
    await first.shows("Still running");
    await first.click("reset");
    assert.equal(await page.count(".sg-yours, [aria-busy=true], [name=stop]"), 0);
    await first.write(endless);
    await first.write('s := []int{}\nprint("after")');
    await first.shows(/^after$/);
  }));

test("the deepest nesting and the largest memory run, and one step more is refused", () =>
  visit(root, "b.html", async (page) => {
    const only = new Block(page, 0);
    /** @param {number} depth */
    const nestings = (depth) => [
      `print(${"(".repeat(depth)}701${")".repeat(depth)})`,
      `${"if true {".repeat(depth / 2)}print(702)${"}".repeat(depth / 2)}`,
      `${"func() {".repeat(depth / 3)}print(703)${"}()\n".repeat(depth / 3)}`,
      `var s ${"[]".repeat(depth)}int\nprint(704 + len(s))`,
      `n := 0\nprint(705${" + n".repeat(depth)})`,
    ];
    for (const [at, code] of nestings(192).entries()) {
      await only.write(code);
      await only.shows(new RegExp(`^${701 + at}$`));
    }
    /** @type {[string, RegExp][]} */
    const others = [
      [nestings(5000)[0], /nests more than/],
      ["func f(n int) int { if n == 0 { return 0 }; return f(n-1) + 1 }\nprint(f(99000))", /^99000$/],
      ["s := make([]byte, 400<<20)\nfor i := 0; i < len(s); i += 512 { s[i] = 1 }\nprint(len(s))", /^419430400$/],
      ["var all [][]byte\nfor { all = append(all, make([]byte, 200<<10)) }", /needs more than 512 MiB/],
    ];
    for (const [code, result] of others) {
      await only.write(code);
      await only.shows(result);
    }
  }));

test("an engine that fails to load leaves the author's results, and is tried again", () =>
  visit(root, PATH, async (page) => {
    const first = new Block(page, 0);
    page.site.missing = /slicegrow-engine/;
    await first.choose("go", "1.24");
    await first.shows("could not be loaded");
    await first.shows(/^4$/);
    assert.doesNotMatch((await page.texts(".sg-state")).join(), /Your results/);
    page.site.missing = undefined;
    await first.choose("go", "1.23");
    await first.shows(/^1$/);
  }));

test("each example of the full page runs", () =>
  visit(root, "b.html", async (page) => {
    const only = new Block(page, 0);
    assert.equal(await page.count(".nav-chapters"), 0);
    const results = ["are the same cell", "2560", "Go 1.16–1.24", "Step 1 of", "lets it escape", "keeps all 1 MiB"];
    for (const [at, result] of results.entries()) {
      await only.choose("example", String(at));
      await only.shows(result);
    }
  }));

test("it works from disk, and in the copy of the first chapter at the top", async () => {
  for (const path of ["index.html", pathToFileURL(`${root}/book/${PATH}`).href]) {
    await visit(root, path, async (page) => {
      await new Block(page, 0).write('s := []int{}\nprint("here")');
      await new Block(page, 0).shows(/^here$/);
    });
  }
});

test("it works under the content security policy that the manual gives", () => {
  const manual = readFileSync(new URL("../../book/readers.md", import.meta.url), "utf8");
  const policy = /^default-src .*/m.exec(manual)?.[0] ?? assert.fail("the manual has no policy");
  /** @param {import("./support.js").Page} page */
  async function edit(page) {
    await new Block(page, 0).write(FIVE);
    await new Block(page, 0).shows(/^6$/);
  }
  return visit(root, PATH, edit, { policy });
});

test("the page is complete without scripts, and keeps a closed block's source out", async () => {
  /** @param {import("./support.js").Page} page */
  async function isStatic(page) {
    for (const text of ["s = append(s, 1)", /^111$/, "old cap"]) {
      await page.sees("main", text);
    }
    assert.equal(await page.count(".sg-open"), 0);
  }
  await visit(root, PATH, isStatic, { policy: "script-src 'none'" });
  assert.doesNotMatch(readFileSync(`${root}/book/${PATH}`, "utf8"), /Output: fixed/);
});

test("in print an edited block has the reader's code and results, and no controls", () =>
  visit(root, PATH, async (page) => {
    await new Block(page, 0).write(FIVE);
    await new Block(page, 2).shows("555");
    const printed = await page.printedText();
    for (const text of [/1, 2, 3, 4, 5/, /555/, /Your results/, /old cap/]) {
      assert.match(printed, text);
    }
    assert.doesNotMatch(printed, /Reset|Tab indents/);
  }));

test("the engine's file is written once, takes the place of an older one, and nothing hides it from git", () => {
  const engines = () => readdirSync(`${root}/src`).filter((name) => name.endsWith(".js"));
  const [name] = engines();
  const written = statSync(`${root}/src/${name}`).mtimeMs;
  writeFileSync(`${root}/src/slicegrow-engine-0123456789abcdef.js`, 'self.slicegrowEngine = "";');
  build(root);
  assert.deepEqual([engines(), statSync(`${root}/src/${name}`).mtimeMs], [[name], written]);
  const published = readdirSync(`${root}/book`).filter((own) => own === name || own === ".gitignore");
  assert.deepEqual(published, [name]);
});
