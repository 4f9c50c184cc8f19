// Keeps the reader's edits in the browser's local storage, with one record for each edited block.
//
// A record is never overwritten by an edit that did not start from it. If the author has changed the block, or a link has
// brought other code, the record is *set aside*, and the block offers it to the reader. So is the code that Reset or an
// example has replaced, because the undo history does not outlive the page.

/** @import { Edit, Written } from "./types.js" */
/** @import { Identities, Identity } from "./identity.js" */

import { isEdit, textOf } from "./identity.js";

/**
 * Readers' browsers hold these, so later versions must go on reading them.
 * @typedef {object} SavedEdit
 * @property {string} key The record's key in the storage.
 * @property {Identity} identity
 * @property {string} text The author's text that the edit started from.
 * @property {Edit} edit
 * @property {number} time When the edit was made, in milliseconds since 1970.
 * @property {boolean} [isReplaced] Whether the reader has put other code in its place, so that it is only to be offered.
 */

/** Of the records that the reader has replaced, each block keeps this many. */
const MOST_REPLACED = 5;

export class SavedEdits {
  /**
   * @param {() => Storage} storage A browser may refuse storage by throwing an error, even when it is only asked for.
   * @param {string} prefix The start of the keys of this book and chapter.
   * @param {Identities} identities
   */
  constructor(storage, prefix, identities) {
    this.storage = storage;
    this.prefix = prefix;
    this.identities = identities;
    /** The time of the newest record when the page was opened. */
    this.opened = Math.max(0, ...this.records().map((record) => record.time));
    /** @type {Map<Written, SavedEdit>} The record that each block shows and saves to. */
    this.current = new Map();
    /** @type {Map<Written, SavedEdit[]>} The other records of each block, with the newest first. */
    this.setAside = new Map();
    for (const record of this.records().toSorted((first, second) => first.time - second.time)) {
      const unchanged = identities.unchanged(record.identity);
      const block = unchanged ?? identities.closest(record.identity, record.text);
      if (unchanged && !record.isReplaced) {
        this.putAside(unchanged);
        this.current.set(unchanged, record);
      } else if (block) {
        this.setAside.set(block, [record, ...(this.setAside.get(block) ?? [])]);
      }
    }
  }

  /** @returns {SavedEdit[]} */
  records() {
    const keys = this.attempt((storage) => Array.from({ length: storage.length }, (_, at) => storage.key(at) ?? ""));
    return (keys ?? []).filter((key) => key.startsWith(this.prefix)).flatMap((key) => this.read(key) ?? []);
  }

  /**
   * The record with this key, unless it is missing or damaged.
   * @param {string} key
   * @returns {SavedEdit | undefined}
   */
  read(key) {
    const record = this.attempt((storage) => JSON.parse(storage.getItem(key) ?? ""));
    const isWhole = isEdit(record?.edit) && record.identity && typeof record.text === "string";
    return isWhole ? { ...record, key } : undefined;
  }

  /**
   * Uses the storage if the browser allows it and has room. The page works without it.
   * @template T
   * @param {(storage: Storage) => T} use
   * @returns {T | undefined}
   */
  attempt(use) {
    try {
      return use(this.storage());
    } catch {
      return undefined;
    }
  }

  /**
   * @param {Written} block
   * @param {Edit} edit
   * @param {number} time
   */
  save(block, edit, time) {
    const old = this.current.get(block);
    if (JSON.stringify(edit) === JSON.stringify(old?.edit ?? {})) {
      return;
    }
    // If another tab has saved to the record since, the record is that tab's now.
    const stored = old && this.read(old.key);
    // After an undo, the code that was replaced is the current one again.
    this.drop(block, (other) => Boolean(other.isReplaced) && JSON.stringify(other.edit) === JSON.stringify(edit));
    const key = !old || (stored && stored.time > old.time) ? `${this.prefix}${block.id} ${time}` : old.key;
    if (Object.keys(edit).length === 0) {
      this.current.delete(block);
      this.attempt((storage) => storage.removeItem(key));
      return;
    }
    const record = { identity: this.identities.of(block), text: textOf(block, this.identities.blocks), edit, time };
    this.current.set(block, { ...record, key });
    this.attempt((storage) => storage.setItem(key, JSON.stringify(record)));
  }

  /**
   * Sets a block's record aside, so that the next edit gets a new one.
   * @param {Written} block
   */
  putAside(block) {
    const record = this.current.get(block);
    if (record) {
      this.current.delete(block);
      this.setAside.set(block, [record, ...(this.setAside.get(block) ?? [])]);
    }
  }

  /**
   * Sets a block's record aside for good, because the reader is putting other code in its place.
   * @param {Written} block
   */
  keepReplaced(block) {
    const record = this.current.get(block);
    if (record) {
      record.isReplaced = true;
      this.attempt((storage) => storage.setItem(record.key, JSON.stringify({ ...record, key: undefined })));
      this.putAside(block);
      const surplus =
        this.setAside
          .get(block)
          ?.filter((other) => other.isReplaced)
          .slice(MOST_REPLACED) ?? [];
      this.drop(block, (other) => surplus.includes(other));
    }
  }

  /**
   * Whether another page has saved an edit that this one does not know of.
   * @returns {boolean}
   */
  isOutdated() {
    const known = [...this.current.values(), ...this.setAside.values()].flat();
    return this.records().some(({ key, time }) => time > (known.find((own) => own.key === key)?.time ?? this.opened));
  }

  /**
   * The newest record that is set aside for a block.
   * @param {Written} block
   * @returns {SavedEdit | undefined}
   */
  offer(block) {
    return this.setAside.get(block)?.[0];
  }

  /**
   * Deletes the record that a block offers.
   * @param {Written} block
   */
  dropOffer(block) {
    const offered = this.offer(block);
    this.drop(block, (record) => record === offered);
  }

  /**
   * Deletes some of the records that are set aside for a block.
   * @param {Written} block
   * @param {(record: SavedEdit) => boolean} isUnwanted
   */
  drop(block, isUnwanted) {
    const records = this.setAside.get(block) ?? [];
    this.setAside.set(
      block,
      records.filter((record) => !isUnwanted(record)),
    );
    for (const { key } of records.filter(isUnwanted)) {
      this.attempt((storage) => storage.removeItem(key));
    }
  }
}
