// The engine against the build: the same bytes for every block of the manual and every recorded case. And its size.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { go, makeBook } from "./support.js";

const project = fileURLToPath(new URL("../../", import.meta.url));
const root = makeBook({ "a.md": go("", "print(1)") });
const script = readFileSync(`${root}/src/${readdirSync(`${root}/src`).find((name) => name.endsWith(".js"))}`, "utf8");
const binary = gunzipSync(Buffer.from(script.split('"')[1], "base64"));

/** @type {(request: object) => { id: number, result: string | null, problem: { html: string } | null }[]} */
const respond = (() => {
  let [request, reply] = [Buffer.alloc(0), ""];
  /** @param {number} at @param {number} length */
  const bytes = (at, length) => Buffer.from(engine.memory.buffer, at, length);
  const host = {
    /** @param {number} at */
    wasm_minimal_protocol_write_args_to_buffer: (at) => request.copy(bytes(at, request.length)),
    /** @param {number} at @param {number} length */
    wasm_minimal_protocol_send_result_to_host: (at, length) => (reply = bytes(at, length).toString()),
  };
  /** @type {any} */
  const engine = new WebAssembly.Instance(new WebAssembly.Module(binary), { typst_env: host }).exports;
  return (/** @type {object} */ own) => {
    request = Buffer.from(JSON.stringify(own));
    assert.equal(engine.respond(request.length), 0, reply);
    return JSON.parse(reply);
  };
})();

/** What the preprocessor gives to mdBook. @param {string} content @param {string} language @param {boolean} playground @returns {string} */
function preprocess(content, language, playground) {
  const types = { User: "struct{ ID int64; Name string }" };
  const config = { book: { language }, preprocessor: { slicegrow: { playground, types, "on-error": "show" } } };
  const input = JSON.stringify([{ root, config, renderer: "html", mdbook_version: "0.5.4" }, { items: [{ Chapter: { content } }] }]);
  return JSON.parse(execFileSync("mdbook-slicegrow", { input, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" })).items[0].Chapter.content;
}

/** @param {string} folder @returns {string[]} */
const chaptersIn = (folder) =>
  readdirSync(project + folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".md")).map((name) => readFileSync(`${project}${folder}/${name}`, "utf8"));

for (const [folder, language, least] of /** @type {const} */ ([["book", "en", 80], ["tests/recorded/src", "en", 200], ["examples/zh-book/src", "zh", 5]])) {
  test(`the engine gives the bytes that the build gives for ${folder}`, () => {
    let compared = 0;
    for (const chapter of chaptersIn(folder)) {
      const built = preprocess(chapter.replaceAll(/^(`+go,slicegrow.*) playground=false/gm, "$1").replaceAll("playground = false", ""), language, true);
      const data = /class="sg-data">(.*)<\/script>/.exec(built);
      if (!data) continue;
      /** @type {{ book: object, blocks: { id: number, kind: string, body: string, settings: Record<string, string> }[] }} */
      const { book, blocks } = JSON.parse(data[1]);
      // An edit that changes nothing has each block run again.
      const edits = blocks.map(({ id, kind, body, settings }) => [id, kind === "go" ? { code: body } : { until: settings.until ?? "" }]);
      for (const { id, result, problem } of respond({ book, blocks, edits: Object.fromEntries(edits) })) {
        const [, tag, own] = new RegExp(`<(div|span) class="sg-[a-z -]+" data-block="${id}">([^]*?)(</span>|\\n[ >]*</div>)(?<=\\1>)`).exec(built) ?? [];
        if (tag === "span") assert.equal(result, own.replaceAll(/\\(.)/g, "$1"));
        const figures = (/** @type {string} */ html) => html.match(/<(figure|div) class="slicegrow.*/g) ?? [];
        if (tag === "div") assert.deepEqual(figures(result ?? assert.fail(problem?.html)), figures(own));
        compared += Number(Boolean(tag));
      }
    }
    assert.ok(compared >= least, `only ${compared} blocks were compared`);
  });
}

test("the engine is small, and tells nothing of the machine that built it", () => {
  assert.ok(gzipSync(script).length <= 750_000, `${gzipSync(script).length} bytes`);
  assert.ok(!binary.includes(`${homedir()}/`) && !binary.includes(project));
});

test("a page gets at most 15 KB more", () => {
  for (const chapter of chaptersIn("book")) {
    const [without, added] = [false, true].map((playground) => gzipSync(preprocess(chapter, "en", playground)).length);
    assert.ok(added - without <= 15_000, `${added - without} bytes for ${chapter.slice(0, 30)}`);
  }
});
