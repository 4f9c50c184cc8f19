// Shows the results of one block, or the text of one value in prose, as the engine's answers come in.

/** @import { Answer, Written } from "./types.js" */

import { addCodeButtons } from "./buttons.js";
import { highlightInPlace } from "./editor.js";

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement}
 */
export function find(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

export class Results {
  /**
   * @param {HTMLElement} element The element with the class `sg-results`.
   * @param {Record<string, string>} words
   */
  constructor(element, words) {
    this.element = element;
    this.words = words;
    this.state = find(element, ".sg-state");
    this.stop = find(element, "[name=stop]");
    this.problem = find(element, ".sg-problem");
    this.authors = find(element, ".sg-authors");
    this.live = find(element, ".sg-live");
    /** Whose results are shown. It is empty for the author's. */
    this.source = "";
  }

  /**
   * Says whose results these are, and adds a note. At rest the line is empty.
   * @param {string} note
   */
  say(note) {
    const text = [this.source, note].filter(Boolean).join(" · ");
    // A screen reader speaks the line whenever it is set.
    if (this.state.textContent !== text) {
      this.state.textContent = text;
    }
  }

  /** @param {"waiting" | "slow" | "stopped"} progress */
  showProgress(progress) {
    this.element.ariaBusy = String(progress !== "stopped");
    this.markStale(progress === "stopped" || this.element.classList.contains("sg-stale"));
    this.stop.hidden = progress !== "slow";
    if (progress !== "waiting") {
      // The error and the result on the page are those of earlier code.
      this.problem.replaceChildren();
      this.say([this.words[progress], this.staleNote()].filter(Boolean).join(" · "));
    }
  }

  /**
   * @param {Answer | undefined} answer It is `undefined` if no edit affects the block.
   * @param {string} source The words for whose edit it is.
   */
  show(answer, source) {
    if (!answer) {
      this.live.replaceChildren();
      this.authors.hidden = false;
    } else if (answer.result !== null) {
      this.replace(answer.result);
      this.authors.hidden = true;
    }
    // Until an edit has run without an error, the result on the page is still the author's.
    this.source = answer && this.authors.hidden ? source : "";
    this.markStale(Boolean(answer?.problem));
    this.say(answer?.problem ? this.staleNote() : "");
    this.problem.innerHTML = answer?.problem?.html ?? "";
    this.element.classList.toggle("sg-yours", Boolean(answer));
    this.element.ariaBusy = "false";
    this.stop.hidden = true;
  }

  /**
   * Greys the results of earlier code. A note that the code prints nothing is hidden, since it would be read as a
   * statement about the code in the editor.
   * @param {boolean} isStale
   */
  markStale(isStale) {
    this.element.classList.toggle("sg-stale", isStale);
    for (const note of this.element.querySelectorAll("figure > .sg-note")) {
      if (note.textContent?.trim() === this.words.printsNothing) {
        const isAlone = note.parentElement?.querySelectorAll(":scope > :not(figcaption)").length === 1;
        (isAlone ? note.parentElement : note)?.toggleAttribute("hidden", isStale);
      }
    }
  }

  /** @returns {string} The words that call the results out of date. They are empty if no result is in sight. */
  staleNote() {
    const [shown, note] = this.authors.hidden ? [this.live, this.words.stale] : [this.authors, this.words.staleAuthors];
    return shown.querySelector(":scope > :not([hidden], style, script)") ? note : "";
  }

  /**
   * Puts new results in place. An open fold stays open, and a stepper stays at its step.
   * @param {string} html
   */
  replace(html) {
    const shown = this.authors.hidden ? this.live : this.authors;
    const wasOpen = shown.querySelector("details[open]") !== null;
    const step = shown.querySelector("input")?.value;
    this.live.innerHTML = html;
    for (const code of this.live.querySelectorAll("code.language-go, code.lang-go")) {
      highlightInPlace(code);
      addCodeButtons(code);
    }
    for (const fold of this.live.querySelectorAll("details")) {
      fold.open = wasOpen;
    }
    for (const slider of step ? this.live.querySelectorAll("input") : []) {
      slider.value = step ?? "";
      slider.dispatchEvent(new Event("input"));
    }
  }
}

export class ValueInProse {
  /**
   * @param {Written} written
   * @param {Record<string, string>} words
   */
  constructor(written, words) {
    this.selector = `.sg-value[data-block="${written.id}"]`;
    this.words = words;
    this.authors = find(document, this.selector).textContent;
  }

  /** @returns {NodeListOf<Element>} mdBook copies headings into its sidebar, so a value may be on the page twice. */
  copies() {
    return document.querySelectorAll(this.selector);
  }

  /** @param {"waiting" | "slow" | "stopped"} progress */
  showProgress(progress) {
    if (progress === "stopped") {
      this.mark(true, this.words.stopped);
    }
  }

  /**
   * @param {Answer | undefined} answer
   * @param {string} source
   */
  show(answer, source) {
    for (const copy of this.copies()) {
      copy.textContent = answer ? (answer.result ?? copy.textContent) : this.authors;
    }
    const title = answer?.problem ? this.words.stale : source;
    this.mark(Boolean(answer?.problem), answer ? title : "");
  }

  /**
   * @param {boolean} isStale
   * @param {string} title It is empty for the author's value.
   */
  mark(isStale, title) {
    for (const copy of this.copies()) {
      copy.classList.toggle("sg-yours", title !== "");
      copy.classList.toggle("sg-stale", isStale);
      if (title) {
        copy.setAttribute("title", title);
      } else {
        copy.removeAttribute("title");
      }
    }
  }
}
