// Keeps the reader's edits in the browser's local storage, with one record for each edited block.
//
// A record is never overwritten by an edit that did not start from it. If the author has changed the block, or a link has
// brought other code, the record is *set aside*, and the block lists it among its earlier edits. So is a copy of any text
// that the reader undoes or replaces, because the undo history does not outlive the page.

/** @import { Edit, Written } from "./types.js" */
/** @import { Identities, Identity } from "./identity.js" */

import { withoutSnapshots } from "./comments.js";
import { typedText } from "./edits.js";
import { isEdit, textOf } from "./identity.js";
import { valuesOf } from "./versions.js";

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

/** Each block keeps this many earlier edits. At a kilobyte each, they take a fiftieth of what browsers allow a site. */
export const MOST_EARLIER_EDITS = 100;

export class SavedEdits {
  /**
   * @param {() => Storage} storage A browser may refuse storage by throwing an error, even when it is only asked for.
   * @param {string} prefix The start of the keys of this book and chapter.
   * @param {Identities} identities
   * @param {string[]} examples The code of the examples that the page offers.
   */
  constructor(storage, prefix, identities, examples) {
    this.examples = examples;
    /** @type {Set<SavedEdit>} The records that the storage has refused, and that only this page has. */
    this.unsaved = new Set();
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
    const key = !old || (stored && stored.time > old.time) ? `${this.prefix}${block.id} ${time}` : old.key;
    if (old) {
      this.unsaved.delete(old);
    }
    if (Object.keys(edit).length === 0) {
      this.current.delete(block);
      this.attempt((storage) => storage.removeItem(key));
    } else {
      const record = this.newRecord(key, block, edit, time);
      this.current.set(block, record);
      this.store(block, record);
    }
    // A shorter edit may have left room for the records that were refused.
    for (const record of this.unsaved) {
      this.write(record);
    }
  }

  /**
   * @param {string} key
   * @param {Written} block
   * @param {Edit} edit
   * @param {number} time
   * @returns {SavedEdit}
   */
  newRecord(key, block, edit, time) {
    return { key, identity: this.identities.of(block), text: textOf(block, this.identities.blocks), edit, time };
  }

  /**
   * Writes a record, and returns whether the storage took it.
   * @param {SavedEdit} record
   * @returns {boolean}
   */
  write(record) {
    const isWritten = this.attempt((storage) => {
      storage.setItem(record.key, JSON.stringify({ ...record, key: undefined }));
      return true;
    });
    if (isWritten) {
      this.unsaved.delete(record);
    } else {
      this.unsaved.add(record);
    }
    return Boolean(isWritten);
  }

  /**
   * Writes a record. If the storage is full, the block's earlier edits of less value make room, unless even that is
   * not enough.
   * @param {Written} block
   * @param {SavedEdit} record
   */
  store(block, record) {
    if (this.write(record)) {
      return;
    }
    const stored = this.earlier(block).filter((other) => !this.unsaved.has(other));
    const ranked = this.leastValuableFirst(block, [record, ...stored]);
    const lesser = ranked.slice(0, ranked.indexOf(record));
    for (const [at, other] of lesser.entries()) {
      this.attempt((storage) => storage.removeItem(other.key));
      if (this.write(record)) {
        this.drop(block, lesser.slice(0, at + 1));
        return;
      }
    }
    for (const other of lesser) {
      this.write(other);
    }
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
   * Keeps a copy of an edit that is about to leave its block, unless the reader can get the same text elsewhere.
   * @param {Written} block
   * @param {Edit} edit
   * @param {number} time
   */
  keep(block, edit, time) {
    const text = typedText(edit);
    const known = [...this.examples, ...this.earlier(block).map((record) => typedText(record.edit))];
    if (text === undefined || text.trim() === "" || known.includes(text)) {
      return;
    }
    // The block's current record may be made in the same millisecond, and must get another key.
    const record = this.newRecord(`${this.prefix}${block.id} ${time} earlier`, block, edit, time);
    record.isReplaced = true;
    this.setAside.set(block, [record, ...this.earlier(block)]);
    this.store(block, record);
    if (this.earlier(block).length > MOST_EARLIER_EDITS) {
      this.drop(block, this.leastValuableFirst(block, this.earlier(block)).slice(0, -MOST_EARLIER_EDITS));
    }
  }

  /**
   * The texts that a reader can have in a block without typing.
   * @param {Written} block
   * @returns {string[]}
   */
  publishedTexts(block) {
    const authors = textOf(block, this.identities.blocks);
    return [authors, withoutSnapshots(authors).text, ...this.examples];
  }

  /**
   * Sorts records by the work that is in them. Of two with equal value, the older comes first.
   * @param {Written} block
   * @param {SavedEdit[]} records The newest comes first.
   * @returns {SavedEdit[]}
   */
  leastValuableFirst(block, records) {
    const texts = records.map((record) => typedText(record.edit) ?? "");
    const values = valuesOf(texts, this.publishedTexts(block));
    const valued = records.map((record, at) => ({ record, value: values[at] })).reverse();
    return valued.sort((first, second) => first.value - second.value).map(({ record }) => record);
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
   * The records that are set aside for a block, with the newest first.
   * @param {Written} block
   * @returns {SavedEdit[]}
   */
  earlier(block) {
    return this.setAside.get(block) ?? [];
  }

  /**
   * Notes that the reader knows of a block's earlier edits. They stay in its list, but get no notice any more.
   * @param {Written} block
   */
  acknowledge(block) {
    for (const record of this.earlier(block).filter((each) => !each.isReplaced)) {
      record.isReplaced = true;
      // If another tab has saved to the record since, writing this page's copy would destroy that tab's edit.
      if ((this.read(record.key)?.time ?? 0) <= record.time) {
        this.write(record);
      }
    }
  }

  /**
   * Deletes some of the records that are set aside for a block.
   * @param {Written} block
   * @param {SavedEdit[]} unwanted
   */
  drop(block, unwanted) {
    const kept = this.earlier(block).filter((record) => !unwanted.includes(record));
    this.setAside.set(block, kept);
    for (const record of unwanted) {
      this.unsaved.delete(record);
      this.attempt((storage) => storage.removeItem(record.key));
    }
  }
}
