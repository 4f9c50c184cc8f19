// Print and search, which both see a page otherwise than its reader does.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { go, makeBook } from "./books.js";
import { visit } from "./support.js";

const STEPS = go("show=steps", 'shown := []int{1}\nshown[0] = 2\nfmt.Println("the end is", shown)');

/** Each answer is put together by its program, so that the code does not contain it. */
const QUIZ = [
  "# Quiz\n\n",
  go("", 'fmt.Println("open" + "result")'),
  go("show=code,output,memory,chart fold=true", 'var s []int\ns = append(s, 1)\nfmt.Println("first" + "answer <&>")'),
  go("", 'fmt.Println("second" + "answer")'),
  "<details><summary>Solution</summary>\n\n```slicegrow,output\n```\n\n",
  "It's **boldprose**, `code<prose>` and [linkprose](steps.md) for {{#slicegrow 7000 + 123}}.\n\n</details>\n\n",
  `<details open><summary>Aside</summary>\n\n${go("", 'fmt.Println("aside" + "result")')}</details>\n\n`,
  "<details><summary>Without a figure</summary>\n\nThe author's own business.\n\n</details>\n",
].join("");

/** The first table is a little too wide for paper, and the second is several times too wide. */
const TABLES = ['["byte"]', '["int", "string", "[3]int", "byte"]']
  .map(
    (elem) => `\`\`\`slicegrow
go = ["1.17", "1.18"]
elem = ${elem}
len = 512
until = 900
columns = ["len", "old_cap", "target", "factor", "percent", "bytes", "cap"]
\`\`\`\n\n`,
  )
  .join("");

const CHAPTERS = { "steps.md": STEPS, "quiz.md": QUIZ, "tables.md": TABLES };
const plain = makeBook(CHAPTERS, { playground: false });

/** print.html would open the browser's dialog for printing. */
const NO_DIALOG = { script: "window.print = () => {};" };

for (const [kind, book] of /** @type {const} */ ([
  ["without the playground", () => plain],
  ["with the playground", () => makeBook(CHAPTERS)],
])) {
  test(`a chapter and the whole book are printed with steppers, answers and every column, ${kind}`, () =>
    visit(
      book(),
      "tables.html",
      async (page) => {
        const numbers = (await page.texts("td")).filter((text) => /^\d{3,}$/.test(text));
        assert.ok(numbers.includes("1408"));
        /** @type {Record<string, (printed: string) => void>} */
        const checks = {
          "steps.html": (printed) => {
            assert.match(printed, /fmt\.Println\("the end is"[^]*shown\[0\] = 2[^]*the end is \[2\]/);
            assert.doesNotMatch(printed, /Step 1 of|Next/);
          },
          "quiz.html": (printed) => {
            assert.match(printed, /firstanswer <&>[^]*secondanswer/);
            assert.doesNotMatch(printed, /own business/);
          },
          "tables.html": (printed) => {
            /** @type {(all: string[], number: string) => number} */
            const times = (all, number) => all.filter((each) => each === number).length;
            const found = printed.match(/\d+/g) ?? [];
            const missing = numbers.filter((number) => times(found, number) < times(numbers, number));
            assert.deepEqual(missing, []);
          },
        };
        for (const [path, check] of Object.entries(checks)) {
          await page.open(path);
          check(await page.printedText());
        }
        await page.open("print.html");
        const whole = await page.printedText();
        Object.values(checks).forEach((check) => check(whole));
      },
      NO_DIALOG,
    ));
}

test("a very wide table is printed in parts that are large enough to read, and the page is put back afterwards", () =>
  visit(plain, "tables.html", async (page) => {
    await page.layOutForPrint();
    const tables = await page.run(() =>
      [...document.querySelectorAll("table")]
        .filter((table) => table.checkVisibility())
        .map((table) => ({
          fits: table.offsetWidth <= (table.parentElement?.offsetWidth ?? 0),
          isReadable: parseFloat(getComputedStyle(table).fontSize) >= 11,
          first: table.rows[1].cells[0].textContent,
        })),
    );
    assert.ok(tables.length > 3);
    for (const table of tables) {
      assert.deepEqual(table, { fits: true, isReadable: true, first: "len" });
    }
    await page.run(() => dispatchEvent(new Event("afterprint")));
    assert.equal(await page.count("table"), 2);
  }));

test("after printing, each fold is as the reader left it", () =>
  visit(plain, "quiz.html", async (page) => {
    await page.click("summary");
    const open = await page.run(() => {
      dispatchEvent(new Event("beforeprint"));
      dispatchEvent(new Event("afterprint"));
      return [...document.querySelectorAll("main details")].map((fold) => fold.hasAttribute("open"));
    });
    assert.deepEqual(open, [true, false, true, false]);
  }));

for (const theme of ["navy", "coal", "ayu"]) {
  test(`the theme ${theme} is printed as dark text on white`, () =>
    visit(
      plain,
      "print.html",
      async (page) => {
        const colours = () =>
          page.run(() => {
            const pixel = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
            const isDark = (/** @type {string} */ colour) => {
              for (pixel.fillStyle of ["white", colour]) {
                pixel.fillRect(0, 0, 1, 1);
              }
              const [red, green, blue] = pixel.getImageData(0, 0, 1, 1).data;
              return red + green + blue < 3 * 128;
            };
            const painted = [...document.querySelectorAll("html, main, main *")].filter((each) =>
              each.checkVisibility({ visibilityProperty: true }),
            );
            const texts = document.querySelectorAll("main :is(h1, p, td, samp, code, code *, [data-text])");
            return {
              hasPaleText: [...texts].some((each) => !isDark(getComputedStyle(each).color)),
              hasDarkBackground: painted.some((each) => isDark(getComputedStyle(each).backgroundColor)),
            };
          });
        assert.deepEqual(await colours(), { hasPaleText: true, hasDarkBackground: true });
        await page.layOutForPrint();
        assert.deepEqual(await colours(), { hasPaleText: false, hasDarkBackground: false });
      },
      { script: `${NO_DIALOG.script} localStorage.setItem("mdbook-theme", "${theme}");` },
    ));
}

test("the search index has the results that are in sight, and none that is folded", () => {
  const file = readdirSync(`${plain}/book`).find((name) => /^searchindex.*\.js$/.test(name));
  const index = readFileSync(`${plain}/book/${file}`, "utf8");
  for (const word of ["openresult", "asideresult", "Solution", "business"]) {
    assert.ok(index.includes(word), word);
  }
  for (const word of ["firstanswer", "secondanswer", "Capacity", "no array at all", "prose", "7123"]) {
    assert.ok(!index.includes(word), word);
  }
});

test("an opened fold has real text", () =>
  visit(plain, "quiz.html", async (page) => {
    await page.click("summary");
    await page.sees(".slicegrow-fold samp", "firstanswer <&>");
    await page.click("main > details > summary");
    await page.sees("main > details > p", /^It.s boldprose, code<prose> and linkprose for 7123\.$/);
    assert.match(String(await page.attribute("main > details a", "href")), /steps\.html$/);
  }));

test("without scripts the style sheet shows the text of an opened fold", () =>
  visit(
    plain,
    "quiz.html",
    async (page) => {
      await page.click("summary");
      const width = await page.run(() => document.querySelector(".slicegrow-fold samp")?.getBoundingClientRect().width);
      assert.ok(Number(width) > 100);
    },
    { policy: "script-src 'none'" },
  ));
