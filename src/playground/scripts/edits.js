// What the reader has changed on the page. This file knows nothing about the DOM.

/** @import { Edit, Written } from "./types.js" */

import { remarksIn, withoutSnapshots } from "./comments.js";

/** The blocks of a chain run as one program, so these controls belong to the chain's leader. */
const CHAIN_CONTROLS = ["go", "arch", "compare"];
/** The controls that choose how code is run and shown. All others are in the editor or among the fields. */
const PICKERS = [...CHAIN_CONTROLS, "show"];

/**
 * The whole of a block's code, with its hidden lines and its `// snapshot` comments.
 * @param {Written} block
 * @returns {string}
 */
export function authorsCode(block) {
  return (block.code ?? block.body).replace(/\r\n?/g, "\n").trimEnd();
}

/**
 * The indexes of the editor's lines that have no number until the reader changes the code.
 * @param {Written} block
 * @returns {number[]}
 */
export function unnumberedInEditor(block) {
  const { removed } = withoutSnapshots(authorsCode(block));
  const kept = block.unnumbered.filter((line) => !removed.includes(line));
  return kept.map((line) => line - removed.filter((other) => other < line).length);
}

/**
 * Converts an offset in the author's code to one in the editor's text.
 * @param {Written} block
 * @param {number} offset
 * @returns {number}
 */
export function offsetInEditor(block, offset) {
  return withoutSnapshots(authorsCode(block).slice(0, offset)).text.length;
}

/**
 * The value that a control has before the reader changes it.
 * @param {Written} block
 * @param {string} name
 * @returns {string}
 */
export function authorsValue(block, name) {
  if (name === "code") {
    return withoutSnapshots(authorsCode(block)).text.trimEnd();
  }
  // The first choice of a list is the author's, and has an empty value.
  const isList = PICKERS.includes(name) || name === "storage";
  return isList ? "" : (block.settings[name] ?? "");
}

/**
 * What the reader has typed in an edit, as one text: the code, or a line for each changed field. It is `undefined` if they
 * have only used the pickers.
 * @param {Edit} edit
 * @returns {string | undefined}
 */
export function typedText(edit) {
  const fields = Object.keys(edit).filter((name) => !PICKERS.includes(name));
  const lines = fields.sort().map((name) => (name === "code" ? edit.code : `${name} = ${edit[name]}`));
  return lines.length > 0 ? lines.join("\n") : undefined;
}

export class Edits {
  /** @param {Written[]} blocks */
  constructor(blocks) {
    this.blocks = blocks;
    /** @type {Map<number, Edit>} */
    this.byBlock = new Map();
  }

  /**
   * The blocks of one program.
   * @param {number} root
   * @returns {Written[]}
   */
  program(root) {
    return this.blocks.filter((block) => block.root === root);
  }

  /**
   * The changes that are kept under a block's own id.
   * @param {Written} block
   * @returns {Edit}
   */
  own(block) {
    return this.byBlock.get(block.id) ?? {};
  }

  /**
   * The changes that a block's controls show, which include those to its chain.
   * @param {Written} block
   * @returns {Edit}
   */
  shown(block) {
    const ofLeader = Object.entries(this.byBlock.get(block.leader) ?? {});
    return { ...Object.fromEntries(ofLeader.filter(([name]) => CHAIN_CONTROLS.includes(name))), ...this.own(block) };
  }

  /**
   * @param {Written} block
   * @param {string} name
   * @returns {string}
   */
  value(block, name) {
    return this.shown(block)[name] ?? authorsValue(block, name);
  }

  /**
   * @param {Written} block
   * @param {Edit} changes
   */
  change(block, changes) {
    for (const [name, value] of Object.entries(changes)) {
      const id = CHAIN_CONTROLS.includes(name) ? block.leader : block.id;
      const edit = { ...this.byBlock.get(id), [name]: value };
      if (value === authorsValue(block, name)) {
        delete edit[name];
      }
      this.byBlock.set(id, edit);
    }
  }

  /**
   * Gives a block's controls the values in `edit`, and all others the author's.
   * @param {Written} block
   * @param {Edit} edit
   */
  replace(block, edit) {
    const authors = Object.keys(this.shown(block)).map((name) => [name, authorsValue(block, name)]);
    this.change(block, { ...Object.fromEntries(authors), ...edit });
  }

  /**
   * Whether the reader has changed the block's code or fields, as opposed to its release or view.
   * @param {Written} block
   * @returns {boolean}
   */
  isRewritten(block) {
    return typedText(this.own(block)) !== undefined;
  }

  /**
   * The lines of the author's comments that are still in a block's code, although it may now run differently. A change
   * anywhere in the program counts, since even a later block can move a slice to the heap.
   * @param {Written} block
   * @returns {string[]}
   */
  uncheckedComments(block) {
    const changes = this.program(block.root).flatMap((each) => Object.keys(this.own(each)));
    if (changes.every((name) => name === "show")) {
      return [];
    }
    const authors = remarksIn(authorsValue(block, "code"));
    return remarksIn(this.value(block, "code")).filter((line) => authors.includes(line));
  }

  /**
   * The blocks of a program that have changes.
   * @param {number} root
   * @returns {Written[]}
   */
  changedIn(root) {
    return this.program(root).filter((block) => Object.keys(this.own(block)).length > 0);
  }

  /**
   * A program's changes as the engine takes them. Comparing is kept apart from the release until here, so that turning it
   * off brings the reader's release back.
   * @param {number} root
   * @returns {Record<number, Edit>}
   */
  forEngine(root) {
    const entries = this.changedIn(root).map((block) => {
      const { compare, ...edit } = this.own(block);
      return [block.id, compare ? { ...edit, go: "all" } : edit];
    });
    return Object.fromEntries(entries);
  }
}
