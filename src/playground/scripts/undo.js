// The undo history of one block. The browser's own can't serve: it is shared by all editors on the page, it takes back
// everything that was typed in one go, and it garbles the text once a script has replaced that.

/** @import { Edit } from "./types.js" */

/**
 * A block's changes at one moment, with the editor's selection.
 * @typedef {{ edit: Edit, selection: [number, number] }} Snapshot
 */

/**
 * One key that types or deletes a character.
 * @typedef {object} Keystroke
 * @property {string} control The name of the control.
 * @property {string} character The character that is typed. It is empty for a deletion.
 * @property {number} from The position of the caret before the key.
 * @property {number} to The position of the caret after the key.
 */

/** Older steps than these are forgotten. */
const MOST_UNDO_STEPS = 500;

/**
 * Whether `next` belongs to the same step as the key before it. A step is a word with the spaces after it, or a run of
 * deletions.
 * @param {Keystroke} previous
 * @param {Keystroke} next
 * @returns {boolean}
 */
function continuesStep(previous, next) {
  const isInPlace = previous.control === next.control && previous.to === next.from;
  const isSameKind = (previous.character === "") === (next.character === "");
  const startsWord = /\W/.test(previous.character) && /\w/.test(next.character);
  return isInPlace && isSameKind && !startsWord;
}

export class UndoHistory {
  constructor() {
    /** @type {Snapshot[]} */
    this.past = [];
    /** @type {Snapshot[]} */
    this.future = [];
    /** @type {Keystroke | undefined} */
    this.lastKey = undefined;
  }

  /**
   * Notes the state from `before` a change. Any change other than a keystroke is a step of its own.
   * @param {Snapshot} before
   * @param {Keystroke} [key]
   */
  record(before, key) {
    if (!(key && this.lastKey && continuesStep(this.lastKey, key))) {
      this.past = [...this.past.slice(1 - MOST_UNDO_STEPS), before];
    }
    this.future = [];
    this.lastKey = key;
  }

  /**
   * The state before the latest step, if there is one.
   * @param {Snapshot} current
   * @returns {Snapshot | undefined}
   */
  undo(current) {
    return this.move(this.past, this.future, current);
  }

  /**
   * The state after the step that was undone last, if there is one.
   * @param {Snapshot} current
   * @returns {Snapshot | undefined}
   */
  redo(current) {
    return this.move(this.future, this.past, current);
  }

  /**
   * @param {Snapshot[]} from
   * @param {Snapshot[]} to
   * @param {Snapshot} current
   * @returns {Snapshot | undefined}
   */
  move(from, to, current) {
    this.lastKey = undefined;
    if (from.length > 0) {
      to.push(current);
    }
    return from.pop();
  }
}
