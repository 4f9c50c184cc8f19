// Serves a built book to the browser. Each site has a port of its own, and so starts with an empty storage.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";

/** Books are often published below the top of their host, so the tests serve them like that. */
const SUB_PATH = "/sub/path/";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

/** WebDriver does not report a page's errors, so each page sends them to the server. */
const REPORT_ERRORS = `
  const report = (error) => navigator.sendBeacon("/error?" + encodeURIComponent(error));
  addEventListener("error", (event) => report(event.message));
  addEventListener("unhandledrejection", (event) => report(event.reason));`;

/**
 * @typedef {object} SiteOptions
 * @property {string} [policy] A content security policy for the book's pages.
 * @property {string} [script] A script that runs before those of each page.
 */

export class Site {
  /**
   * @param {string} root The book's folder. A test may change this field, as an author publishes a new version.
   * @param {SiteOptions} options
   */
  constructor(root, options) {
    this.root = root;
    this.options = options;
    /** @type {string[]} The paths that the browser has asked for. */
    this.requests = [];
    /** @type {string[]} The uncaught errors of the pages' scripts. */
    this.errors = [];
    /** @type {RegExp | undefined} Requests for these paths fail. */
    this.missing = undefined;
    this.server = createServer((request, response) => this.answer(request, response));
  }

  /** @returns {Promise<void>} */
  start() {
    return new Promise((listening) => this.server.listen(0, "127.0.0.1", listening).unref());
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }

  /**
   * The address of one of the book's files. A whole address is left as it is.
   * @param {string} path
   * @returns {string}
   */
  address(path) {
    const { port } = /** @type {import("node:net").AddressInfo} */ (this.server.address());
    return new URL(path, `http://127.0.0.1:${port}${SUB_PATH}`).href;
  }

  /**
   * @param {import("node:http").IncomingMessage} request
   * @param {import("node:http").ServerResponse} response
   */
  answer(request, response) {
    const { pathname, search } = new URL(request.url ?? "", "http://127.0.0.1");
    this.requests.push(pathname);
    if (pathname === "/error") {
      this.errors.push(decodeURIComponent(search.slice(1)));
      response.end();
    } else if (pathname === "/phone") {
      // A browser's window can't be made as narrow as a phone, but a frame can.
      response.setHeader("content-type", "text/html");
      response.end(`<body style="margin:0"><iframe width=375 height=667 style="border:0" src="${search.slice(1)}">`);
    } else {
      this.sendFile(pathname, response);
    }
  }

  /**
   * @param {string} path
   * @param {import("node:http").ServerResponse} response
   */
  sendFile(path, response) {
    const body = path.startsWith(SUB_PATH) && !this.missing?.test(path) && this.read(path.slice(SUB_PATH.length));
    if (!body) {
      response.writeHead(404).end();
      return;
    }
    response.setHeader("content-type", TYPES[extname(path)] ?? "application/octet-stream");
    response.setHeader("cache-control", "no-cache");
    if (this.options.policy) {
      response.setHeader("content-security-policy", this.options.policy);
    }
    const script = `<script>{${REPORT_ERRORS}${this.options.script ?? ""}}</script>`;
    response.end(path.endsWith(".html") ? String(body).replace("<head>", `<head>${script}`) : body);
  }

  /**
   * @param {string} path
   * @returns {Buffer | undefined}
   */
  read(path) {
    try {
      return readFileSync(join(this.root, "book", decodeURIComponent(path)));
    } catch {
      return undefined;
    }
  }
}
