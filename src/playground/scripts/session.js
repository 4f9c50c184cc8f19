// The state of the playground on one page, and every way in which the reader can change it. The DOM only shows this state,
// and reports the reader's actions here.

/** @import { Edit, Written } from "./types.js" */
/** @import { SavedEdit } from "./saved.js" */
/** @import { Keystroke } from "./undo.js" */

import { Edits, authorsValue, typedText } from "./edits.js";
import { Identities } from "./identity.js";
import { readLink, writeLink } from "./links.js";
import { SavedEdits } from "./saved.js";
import { UndoHistory } from "./undo.js";
import { removesMuch } from "./versions.js";

/**
 * @typedef {object} Surroundings
 * @property {() => Storage} storage
 * @property {string} prefix The start of this chapter's keys in the storage.
 * @property {() => number} now The time, in milliseconds since 1970.
 * @property {(block: Written, name: string, value: string) => boolean} isOffered Whether a control can have this value.
 * @property {string[]} examples The code of the examples that the page offers.
 * @property {(root: number) => void} changed Is called after the edits of a program have changed.
 */

export class Session {
  /**
   * Starts with the edits that were saved on an earlier visit.
   * @param {Written[]} blocks
   * @param {Surroundings} surroundings
   */
  constructor(blocks, surroundings) {
    this.blocks = blocks;
    this.surroundings = surroundings;
    this.edits = new Edits(blocks);
    this.identities = new Identities(blocks);
    this.saved = new SavedEdits(surroundings.storage, surroundings.prefix, this.identities, surroundings.examples);
    this.histories = new Map(blocks.map((block) => [block, new UndoHistory()]));
    /** @type {Set<number>} The programs whose edits are those of a link, and not the reader's own. */
    this.linked = new Set();
    for (const [block, record] of this.saved.current) {
      this.edits.change(block, this.offeredPart(block, record.edit));
    }
  }

  /**
   * Anyone can write a link, so only what the reader could have chosen is taken from one.
   * @param {Written} block
   * @param {Edit} edit
   * @returns {Edit}
   */
  offeredPart(block, edit) {
    return Object.fromEntries(
      Object.entries(edit).filter(([name, value]) => this.surroundings.isOffered(block, name, value)),
    );
  }

  /**
   * @param {Written} block
   * @returns {UndoHistory}
   */
  history(block) {
    return /** @type {UndoHistory} */ (this.histories.get(block));
  }

  /**
   * Changes some of a block's controls, as one step that can be undone.
   * @param {Written} block
   * @param {Edit} changes
   * @param {[number, number]} [selection] The editor's selection before the change.
   * @param {Keystroke} [key]
   */
  change(block, changes, selection = [0, 0], key = undefined) {
    if (Object.entries(changes).some(([name, value]) => value !== this.edits.value(block, name))) {
      this.history(block).record({ edit: this.edits.shown(block), selection }, key);
      this.edits.change(block, changes);
      this.keepIfMuchIsRemoved(block, Object.keys(changes));
      this.commit(block.root);
    }
  }

  /**
   * Keeps the edit from before a block's latest step if that step has removed much of it. The whole step counts, so
   * holding Backspace down is the same as deleting a selection.
   * @param {Written} block
   * @param {string[]} names The controls that the step has changed.
   */
  keepIfMuchIsRemoved(block, names) {
    const before = this.history(block).past.at(-1)?.edit ?? {};
    /** @type {(edit: Edit) => string} */
    const changedText = (edit) => {
      const values = names.map((name) => [name, edit[name] ?? authorsValue(block, name)]);
      return typedText(Object.fromEntries(values)) ?? "";
    };
    if (removesMuch(changedText(before), changedText(this.edits.shown(block)))) {
      this.saved.keep(block, before, this.surroundings.now());
    }
  }

  /**
   * Replaces all of a block's changes, as one step that can be undone. An empty `edit` resets the block.
   * @param {Written} block
   * @param {Edit} edit
   */
  replace(block, edit) {
    const before = this.edits.shown(block);
    this.saved.keep(block, before, this.surroundings.now());
    this.edits.replace(block, edit);
    if (JSON.stringify(before) !== JSON.stringify(this.edits.shown(block))) {
      this.history(block).record({ edit: before, selection: [0, 0] });
    }
    this.commit(block.root);
  }

  /**
   * Takes back a block's latest step, or makes it again. Returns the selection that the editor had then.
   * @param {Written} block
   * @param {"undo" | "redo"} direction
   * @param {[number, number]} selection
   * @returns {[number, number] | undefined}
   */
  travel(block, direction, selection) {
    const [history, edit] = [this.history(block), this.edits.shown(block)];
    const snapshot = history[direction]({ edit, selection });
    if (snapshot) {
      // Redo is gone after a reload or the next key, so the text from before the first of a row of undos is kept.
      if (direction === "undo" && history.future.length === 1) {
        this.saved.keep(block, edit, this.surroundings.now());
      }
      this.edits.replace(block, snapshot.edit);
      this.commit(block.root);
    }
    return snapshot?.selection;
  }

  /**
   * The first blocks of the chains that have another release than `block`.
   * @param {Written} block
   * @returns {Written[]}
   */
  withOtherRelease(block) {
    const release = this.edits.value(block, "go");
    const leaders = this.blocks.filter((other) => other.leader === other.id && other.kind !== "value");
    return leaders.filter((leader) => this.edits.value(leader, "go") !== release);
  }

  /**
   * Gives every block of the page the release that the reader has chosen for `block`, which may be "the author's".
   * @param {Written} block
   */
  spreadRelease(block) {
    // The program that is changed last runs first, and the page should fill in from the top.
    for (const leader of this.withOtherRelease(block).toReversed()) {
      this.change(leader, { go: this.edits.value(block, "go") });
    }
  }

  /**
   * The earlier edits that a reader can bring back, with the newest first. One whose text is in the block is left out.
   * @param {Written} block
   * @returns {SavedEdit[]}
   */
  earlierEdits(block) {
    const shown = typedText(this.edits.own(block));
    return this.saved.earlier(block).filter((record) => ![undefined, shown].includes(typedText(record.edit)));
  }

  /**
   * Puts an earlier edit in the place of a block's current one, which becomes an earlier edit itself.
   * @param {Written} block
   * @param {SavedEdit} record
   */
  bringBack(block, record) {
    this.saved.acknowledge(block);
    this.replace(block, this.offeredPart(block, record.edit));
  }

  /** @param {number} root */
  commit(root) {
    this.linked.delete(root);
    for (const block of this.edits.program(root)) {
      this.saved.save(block, this.edits.own(block), this.surroundings.now());
    }
    this.surroundings.changed(root);
  }

  /**
   * The part of an address that stands for the edits of a block's program.
   * @param {Written} block
   * @returns {string}
   */
  link(block) {
    const edited = this.edits.changedIn(block.root);
    return writeLink(
      block,
      edited.map((each) => [each, this.edits.own(each)]),
      this.identities,
    );
  }

  /**
   * Shows the edits of a link, and sets the reader's own aside. Throws an error if the link is damaged.
   *
   * `since` is when the link came into the address bar, if the reader has come back to it by a reload or by Back. The
   * reader's own edits then stay if they are newer.
   * @param {string} hash
   * @param {number} [since]
   * @returns {import("./links.js").Link}
   */
  follow(hash, since = Infinity) {
    const link = readLink(hash, this.identities);
    const { root } = link.focus;
    const program = this.edits.program(root);
    const isOwn = this.link(link.focus) === hash;
    if (isOwn || program.some((block) => (this.saved.current.get(block)?.time ?? 0) > since)) {
      return link;
    }
    for (const block of program) {
      this.saved.putAside(block);
      this.edits.replace(block, {});
    }
    for (const [block, edit] of link.edits) {
      if (block.root === root) {
        this.edits.change(block, this.offeredPart(block, edit));
      }
    }
    this.linked.add(root);
    this.surroundings.changed(root);
    return link;
  }
}
