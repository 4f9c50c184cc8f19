// The list in which a reader sees a block's earlier edits, and chooses one to bring back.

/** @import { SavedEdit } from "./saved.js" */
/** @import { Session } from "./session.js" */
/** @import { Edit, Written } from "./types.js" */

import { find } from "./results.js";
import { MOST_EARLIER_EDITS } from "./saved.js";
import { tellingLines } from "./versions.js";

export class EarlierEdits {
  /**
   * @param {HTMLElement} element The element with the class `sg-offer`.
   * @param {Written} written
   * @param {Record<string, string>} words
   * @param {(edit: Edit) => string} describe Gives the text that the reader is shown for an edit.
   */
  constructor(element, written, words, describe) {
    this.element = element;
    this.written = written;
    this.words = words;
    this.describe = describe;
    this.fold = /** @type {HTMLDetailsElement} */ (find(element, "details"));
    /** @type {SavedEdit[]} The edits in the list. The `value` of a row's button is an index of this array. */
    this.listed = [];
    const limit = find(element, ".sg-limit");
    limit.textContent = (limit.textContent ?? "").replace("#", String(MOST_EARLIER_EDITS));
  }

  /**
   * @param {Session} session
   * @param {boolean} isBlockOpen
   */
  refresh(session, isBlockOpen) {
    const records = session.earlierEdits(this.written);
    // Only an edit that has left the block without the reader's doing is worth a notice on a block at rest.
    const displaced = records.filter((record) => !record.isReplaced);
    const isOutdated = displaced.some((record) => !session.identities.unchanged(record.identity));
    this.element.hidden = (isBlockOpen ? records : displaced).length === 0;
    find(this.element, ".sg-reason").hidden = displaced.length === 0;
    find(this.element, ".sg-reason span").textContent = this.words[isOutdated ? "offerOutdated" : "offer"];

    // Making the rows anew would close those that the reader has opened.
    if (records.length !== this.listed.length || records.some((record, at) => record !== this.listed[at])) {
      this.listed = records;
      const texts = records.map((record) => this.describe(record.edit));
      const previews = tellingLines(texts, session.saved.publishedTexts(this.written));
      find(this.element, ".sg-count").textContent = String(records.length);
      find(this.element, "ol").replaceChildren(...texts.map((text, at) => this.row(at, text, previews[at])));
    }
  }

  /**
   * @param {number} at
   * @param {string} text
   * @param {string[]} preview
   * @returns {HTMLElement}
   */
  row(at, text, preview) {
    const template = /** @type {HTMLTemplateElement} */ (find(this.element, "template"));
    const row = find(document.importNode(template.content, true), "li");
    const time = new Date(this.listed[at].time);
    find(row, "time").textContent = time.toLocaleString(this.words.language, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    find(row, "samp").textContent = preview.join("\n");
    find(row, "pre").textContent = text;
    find(row, "button").setAttribute("value", String(at));
    return row;
  }
}
