// Builds books with the `mdbook` and the `mdbook-slicegrow` on PATH, and opens them in the `chromium` there.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const scratch = mkdtempSync(join(tmpdir(), "slicegrow-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** @param {string} info @param {string} code @returns {string} */
export const go = (info, code) => `\`\`\`go,slicegrow ${info}\n${code}\n\`\`\`\n\n`;

/** Gives its folder. @param {Record<string, string>} chapters @param {{ language?: string, playground?: boolean }} [options] */
export function makeBook(chapters, { language = "en", playground = true } = {}) {
  const root = mkdtempSync(join(scratch, "book-"));
  const summary = Object.keys(chapters).map((name) => `- [${name}](${name})\n`).join("");
  for (const [name, text] of Object.entries({ ...chapters, "SUMMARY.md": summary })) {
    mkdirSync(dirname(join(root, "src", name)), { recursive: true });
    writeFileSync(join(root, "src", name), text);
  }
  writeFileSync(join(root, "book.toml"), `[book]\ntitle = "Test"\nlanguage = "${language}"\n`);
  execFileSync("mdbook-slicegrow", ["install", root, ...(playground ? ["--playground"] : [])]);
  build(root);
  return root;
}

/** @param {string} root */
export function build(root) {
  const { status, stderr } = spawnSync("mdbook", ["build", root], { encoding: "utf8" });
  assert.ok(status === 0 && !/WARN|ERROR/.test(stderr), stderr);
}

/** Serves a built book under a sub-path. @param {string} root @returns {Promise<string>} its address */
export async function serve(root) {
  /** @type {Record<string, string>} */
  const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    try {
      assert.ok(pathname.startsWith("/sub/path/"));
      const body = readFileSync(join(root, "book", pathname.slice("/sub/path/".length)));
      response.writeHead(200, { "content-type": types[extname(pathname)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(null)).unref());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/sub/path/`;
}

export const launch = () =>
  chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });

/**
 * Runs `check` on a page, and fails if one of the page's scripts does.
 * @param {import("playwright-core").Browser} browser
 * @param {string} address
 * @param {(page: Page, requests: string[]) => Promise<void>} check
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function visit(browser, address, check, options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const [errors, requests] = /** @type {string[][]} */ ([[], []]);
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => errors.push(error.message)).on("request", (request) => requests.push(request.url()));
  try {
    await page.goto(address);
    await check(page, requests);
    assert.deepEqual(errors, []);
  } finally {
    await context.close();
  }
}

/** Waits until `text` is in sight. @param {import("playwright-core").Locator} within @param {string | RegExp} text */
export const sees = (within, text) => within.getByText(text).filter({ visible: true }).first().waitFor();
