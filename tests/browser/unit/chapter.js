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

/**
 * Types `text` at the end of a block's code, key by key.
 * @param {Session} session
 * @param {Written} block
 * @param {string} text
 */
export function type(session, block, text) {
  for (const character of text) {
    const code = session.edits.value(block, "code");
    const key = { control: "code", character, from: code.length, to: code.length + 1 };
    session.change(block, { code: code + character }, [code.length, code.length], key);
  }
}

/** A reader's browser, which keeps its storage and its clock from one visit to the next. */
export class Browser {
  constructor() {
    /** @type {Map<string, string>} */
    this.items = new Map();
    this.time = 0;
    /** How many characters the storage can hold. */
    this.room = Infinity;
  }

  /** @returns {Storage} */
  storage() {
    const { items } = this;
    return {
      length: items.size,
      key: (at) => [...items.keys()][at],
      getItem: (key) => items.get(key) ?? null,
      setItem: (key, value) => {
        if ([...new Map(items).set(key, value).values()].join("").length > this.room) {
          throw new Error("the storage is full");
        }
        items.set(key, value);
      },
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
      examples: ["example"],
      changed() {},
    });
  }
}
