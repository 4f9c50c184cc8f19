// The engine against the build: the same bytes for every block of the manual and every recorded case. And its size.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { instantiate } from "../../src/playground/scripts/runner.js";
import { go, makeBook } from "./books.js";

const project = fileURLToPath(new URL("../../", import.meta.url));
const root = makeBook({ "a.md": go("", "print(1)") });
const script = readFileSync(`${root}/src/${readdirSync(`${root}/src`).find((name) => name.endsWith(".js"))}`, "utf8");
const [unpacker, packed] = JSON.parse(script.slice(script.indexOf("["), -2)).map((/** @type {string} */ part) =>
  Buffer.from(part, "base64"),
);
const binary = Buffer.from((await instantiate(new WebAssembly.Module(unpacker))).call(packed));
const engine = await instantiate(new WebAssembly.Module(binary));

/** @param {object} request @returns {{ id: number, result: string | null, problem: { html: string } | null }[]} */
const respond = (request) => JSON.parse(Buffer.from(engine.call(Buffer.from(JSON.stringify(request)))).toString());

/** What the preprocessor gives to mdBook. @param {string} content @param {string} language @param {string} releases @param {boolean} playground @returns {string} */
function preprocess(content, language, releases, playground) {
  const types = {
    User: "struct{ ID int64; Name string }",
    Node: "struct{ Next *Node; Kids []Node; Weight float32 }",
    Pair: "struct{ A Node; B [2]any }",
  };
  const config = {
    book: { language },
    preprocessor: { slicegrow: { playground, go: releases, types, "on-error": "show" } },
  };
  const input = JSON.stringify([
    { root, config, renderer: "html", mdbook_version: "0.5.4" },
    { items: [{ Chapter: { content } }] },
  ]);
  return JSON.parse(execFileSync("mdbook-slicegrow", { input, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" }))
    .items[0].Chapter.content;
}

/** @param {string} folder @returns {string[]} */
const chaptersIn = (folder) =>
  readdirSync(project + folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => readFileSync(`${project}${folder}/${name}`, "utf8"));

for (const [folder, language, releases, least] of /** @type {const} */ ([
  ["book", "en", "1.27", 80],
  ["tests/recorded/src", "en", "all", 200],
  ["examples/zh-book/src", "zh", "1.27", 5],
])) {
  test(`the engine gives the bytes that the build gives for ${folder}`, () => {
    let compared = 0;
    for (const chapter of chaptersIn(folder)) {
      const built = preprocess(
        chapter.replaceAll(/^(`+go,slicegrow.*) playground=false/gm, "$1").replaceAll("playground = false", ""),
        language,
        releases,
        true,
      );
      const data = /class="sg-data">(.*)<\/script>/.exec(built);
      if (!data) continue;
      /** @type {{ book: object, blocks: { id: number, settings: Record<string, string> }[] }} */
      const { book, blocks } = JSON.parse(data[1]);
      // Choosing the views that a block has anyway makes it run again. Any other edit would add its output.
      const edits = blocks.map(({ id, settings }) => [id, { show: settings.show ?? "" }]);
      for (const { id, result, problem } of respond({ book, blocks, edits: Object.fromEntries(edits) })) {
        const [, tag, own] =
          new RegExp(
            `<(div|span) class="sg-[a-z -]+" data-block="${id}">([^]*?)(</span>|\\n[ >]*</div>)(?<=\\1>)`,
          ).exec(built) ?? [];
        if (tag === "span") assert.equal(result, own.replaceAll(/\\(.)/g, "$1"));
        // On all releases, a block that stops the build may still run for a reader, and the next caption is then a repetition.
        const ignored = releases === "all" ? /<figcaption>.*?<\/figcaption> /g : /^$/g;
        // Only the build has a search index, and hides folded text from it in attributes.
        const figures = (/** @type {string} */ html) =>
          html
            .replaceAll(ignored, "")
            .replaceAll(/<span data-folded="(.*?)"><\/span>/g, "$1")
            .match(/<(figure|div) class="slicegrow.*/g) ?? [];
        // A compile error is worded differently for a reader.
        if (tag === "div" && !own.includes("does not compile"))
          assert.deepEqual(figures(result ?? assert.fail(problem?.html)), figures(own));
        // What stops the build gets no controls. A reader is told the same, unless another of its releases runs.
        const message = /^<p>(?:Line \d+: )?(.*?)<\/p>/.exec(problem?.html ?? "")?.[1].replace(/Go 1\.\d+.*/, "");
        if (!tag && message && releases !== "all") assert.ok(built.includes(message), message);
        compared += Number(Boolean(tag || message));
      }
    }
    assert.ok(compared >= least, `only ${compared} blocks were compared`);
  });
}

test("the engine, whose addresses have 32 bits, takes arrays as large as a build does", () => {
  const code =
    "s := make([]byte, 3<<30)\ns[len(s)-1] = 7\nt := s[len(s)-2:]\ncopy(s[1:], t)\nprint(len(s), s[2], t[1])";
  const built = preprocess(go("show=output,memory", code), "en", "1.27", true);
  const { book, blocks } = JSON.parse(/class="sg-data">(.*)<\/script>/.exec(built)?.[1] ?? "");
  const [{ result, problem }] = respond({ book, blocks, edits: { 0: { show: "output,memory" } } });
  assert.match(result ?? assert.fail(problem?.html), /322122547277/);
});

test("the engine is small, and tells nothing of the machine that built it", () => {
  assert.ok(gzipSync(script).length <= 1_000_000, `${gzipSync(script).length} bytes`);
  assert.ok(!binary.includes(`${homedir()}/`) && !binary.includes(project));
});

test("a page gets at most 24 KB more", () => {
  for (const chapter of chaptersIn("book")) {
    const [without, added] = [false, true].map(
      (playground) => gzipSync(preprocess(chapter, "en", "1.27", playground)).length,
    );
    assert.ok(added - without <= 24_000, `${added - without} bytes for ${chapter.slice(0, 30)}`);
  }
});
