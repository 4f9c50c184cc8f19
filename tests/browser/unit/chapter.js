// A page's data and a browser's storage, for testing the playground's state without a browser.

/** @import { Written } from "../../../src/playground/scripts/types.js" */

import { Session } from "../../../src/playground/scripts/session.js";

/**
 * One Go block for each of `codes`. One that starts with `+` continues the block before it.
 * @param {string[]} codes
 * @returns {Written[]}
 */
export function blocksOf(...codes) {
  let root = 0;
  return codes.map((code, id) => {
    root = code.startsWith("+") ? root : id;
    const body = code.replace(/^\+/, "");
    return { id, root, leader: root, kind: "go", body, code: null, unnumbered: [], settings: {}, labels: {} };
  });
}

/** A reader's browser, which keeps its storage and its clock from one visit to the next. */
export class Browser {
  constructor() {
    /** @type {Map<string, string>} */
    this.items = new Map();
    this.time = 0;
  }

  /** @returns {Storage} */
  storage() {
    const { items } = this;
    return {
      length: items.size,
      key: (at) => [...items.keys()][at],
      getItem: (key) => items.get(key) ?? null,
      setItem: (key, value) => void items.set(key, value),
      removeItem: (key) => void items.delete(key),
      clear: () => items.clear(),
    };
  }

  /**
   * @param {Written[]} blocks
   * @returns {Session}
   */
  visit(blocks, prefix = "book chapter ") {
    return new Session(blocks, {
      storage: () => this.storage(),
      prefix,
      now: () => (this.time += 1),
      isOffered: (_, name) => ["code", "go", "arch", "show", "compare"].includes(name),
      isExample: (code) => code === "example",
      changed() {},
    });
  }
}
