// Finds the block that a saved edit or a link was made for, although the author may have changed the chapter since.

/** @import { Edit, Written } from "./types.js" */

import { authorsCode } from "./edits.js";

/**
 * What is kept to recognize a block. Links have it too, so it may not change; see `links.js`.
 * @typedef {object} Identity
 * @property {string} kind
 * @property {string} digest A hash of the block's text.
 * @property {number} twin How many earlier blocks have the same digest.
 * @property {number} id The block's position when the edit was made.
 */

/**
 * The text by which a block is recognized. An output block has none of its own, so it goes by the block that it shows.
 * @param {Written} block
 * @param {Written[]} blocks
 * @returns {string}
 */
export function textOf(block, blocks) {
  if (block.kind === "settings") {
    return Object.entries(block.settings)
      .map((entry) => entry.join(" "))
      .join("\n");
  }
  const source =
    block.kind === "output" ? blocks.findLast((other) => other.id < block.id && other.kind === "go") : block;
  return source ? authorsCode(source) : "";
}

/**
 * The 32-bit FNV-1a hash of the UTF-16 code units of `text`.
 * @param {string} text
 * @returns {string}
 */
function digestOf(text) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at += 1) {
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}

/**
 * @param {string} text
 * @returns {Set<string>}
 */
function wordsOf(text) {
  return new Set(text.split(/[\s(){},.]+/));
}

/**
 * The share of their words that two texts have in common, from 0 to 1.
 * @param {Set<string>} first
 * @param {Set<string>} second
 * @returns {number}
 */
function likeness(first, second) {
  const common = [...first].filter((word) => second.has(word)).length;
  return common / (first.size + second.size - common);
}

export class Identities {
  /** @param {Written[]} blocks */
  constructor(blocks) {
    this.blocks = blocks;
    /** @type {Map<Written, Identity>} */
    this.byBlock = new Map();
    /** @type {Map<string, number>} */
    const seen = new Map();
    for (const block of blocks) {
      const digest = digestOf(block.kind + textOf(block, blocks));
      const twin = seen.get(digest) ?? 0;
      seen.set(digest, twin + 1);
      this.byBlock.set(block, { kind: block.kind, digest, twin, id: block.id });
    }
  }

  /**
   * @param {Written} block
   * @returns {Identity}
   */
  of(block) {
    return /** @type {Identity} */ (this.byBlock.get(block));
  }

  /**
   * The block with this identity, if the author has not changed its text.
   * @param {Identity} identity
   * @returns {Written | undefined}
   */
  unchanged(identity) {
    const twins = this.blocks.filter((block) => this.of(block).digest === identity.digest);
    return twins[identity.twin] ?? twins.at(-1);
  }

  /**
   * The block of the same kind that is most like `text`. Of equally like ones, it is the nearest to the old position.
   * @param {Identity} identity
   * @param {string} text
   * @returns {Written | undefined}
   */
  closest(identity, text) {
    const words = wordsOf(text);
    const candidates = this.blocks
      .filter((block) => block.kind === identity.kind)
      .map((block) => ({
        block,
        likeness: text ? likeness(words, wordsOf(textOf(block, this.blocks))) : 0,
        distance: Math.abs(block.id - identity.id),
      }));
    candidates.sort((first, second) => second.likeness - first.likeness || first.distance - second.distance);
    return candidates[0]?.block;
  }
}

/**
 * Whether `value` is an edit. It comes from a link or from storage, so it may be anything.
 * @param {unknown} value
 * @returns {value is Edit}
 */
export function isEdit(value) {
  return typeof value === "object" && value !== null && Object.values(value).every((each) => typeof each === "string");
}
