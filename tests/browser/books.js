// Builds books with the `mdbook` and the `mdbook-slicegrow` on PATH.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const scratch = mkdtempSync(join(tmpdir(), "slicegrow-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/**
 * The Markdown of a Go block.
 * @param {string} info
 * @param {string} code
 * @returns {string}
 */
export function go(info, code) {
  return `\`\`\`go,slicegrow ${info}\n${code}\n\`\`\`\n\n`;
}

/**
 * Writes and builds a book, and returns its folder.
 * @param {Record<string, string>} chapters The text of each chapter, by its path.
 * @param {{ language?: string, playground?: boolean }} [options]
 * @returns {string}
 */
export function makeBook(chapters, { language = "en", playground = true } = {}) {
  const root = mkdtempSync(join(scratch, "book-"));
  const summary = Object.keys(chapters).map((name) => `- [${name}](${name})\n`);
  for (const [name, text] of Object.entries({ ...chapters, "SUMMARY.md": summary.join("") })) {
    mkdirSync(dirname(join(root, "src", name)), { recursive: true });
    writeFileSync(join(root, "src", name), text);
  }
  writeFileSync(join(root, "book.toml"), `[book]\ntitle = "Test"\nlanguage = "${language}"\n`);
  execFileSync("mdbook-slicegrow", ["install", root, ...(playground ? ["--playground"] : [])], { stdio: "pipe" });
  build(root);
  return root;
}

/** @param {string} root */
export function build(root) {
  const { status, stderr } = spawnSync("mdbook", ["build", root], { encoding: "utf8" });
  assert.ok(status === 0 && !/WARN|ERROR/.test(stderr), stderr);
}
