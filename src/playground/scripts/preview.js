// A strip at the bottom of the window that repeats a block's output or error while that is below the window's edge. On a
// phone, the editor and its pickers alone can fill the screen.

/** @import { Answer } from "./types.js" */
/** @import { Results } from "./results.js" */

import { find } from "./results.js";

/** A result counts as in sight once this many pixels of it are, which is enough for its first lines. */
const ENOUGH_PIXELS = 48;

export class Preview {
  /**
   * @param {HTMLElement} block
   * @param {Results} results
   */
  constructor(block, results) {
    this.block = block;
    this.results = results;
    this.element = find(block, ".sg-preview");
    /** @type {Element | undefined} What the strip stands for. There is none while the results are the author's. */
    this.target = undefined;
    // The visual viewport is the part of the window that a phone's keyboard leaves free.
    for (const source of [self, visualViewport]) {
      source?.addEventListener("scroll", () => this.place());
      source?.addEventListener("resize", () => this.place());
    }
    // The editor grows and shrinks with its text, which moves the results.
    new ResizeObserver(() => this.place()).observe(block);
  }

  /**
   * Follows an answer that the results already show.
   * @param {Answer | undefined} answer
   */
  show(answer) {
    const { problem, live, words } = this.results;
    const printed = (answer?.printed ?? []).map((text) => text.trimEnd());
    const output = this.findOutput(printed);
    if (answer?.problem) {
      this.repeat(problem, "", (problem.firstElementChild ?? problem).textContent ?? "");
    } else if (output && printed.length === 1) {
      this.repeat(output, words.output, printed[0]);
    } else {
      // Compared releases have no single output, and a closed fold or a stepper must not have its output given away.
      this.repeat(answer && (output ?? live), "", "");
    }
  }

  /** Repeats the line that says that the run is slow or stopped, since the output is that of earlier code. */
  showState() {
    this.repeat(this.results.state, "", this.results.state.textContent ?? "");
  }

  /**
   * The element that shows one of the `printed` texts. It may be in a later block that shows this one's output.
   * @param {string[]} printed
   * @returns {Element | undefined}
   */
  findOutput(printed) {
    return [...document.querySelectorAll(".sg-live figure > pre:has(> samp)")].find(
      (output) =>
        this.block.compareDocumentPosition(output) & Node.DOCUMENT_POSITION_FOLLOWING &&
        !output.closest("details:not([open])") &&
        printed.includes(output.textContent?.trimEnd() ?? ""),
    );
  }

  /**
   * @param {Element | undefined} target
   * @param {string} label
   * @param {string} text
   */
  repeat(target, label, text) {
    this.target = target;
    find(this.element, "b").textContent = label;
    find(this.element, "samp").textContent = text;
    this.place();
  }

  /** Puts the strip at the bottom of the window if its target is below that, and hides it otherwise. */
  place() {
    if (!this.target) {
      this.element.hidden = true;
      return;
    }
    const edge = visualViewport ? visualViewport.offsetTop + visualViewport.height : innerHeight;
    const [block, target] = [this.block.getBoundingClientRect(), this.target.getBoundingClientRect()];
    this.element.hidden = block.top > edge || Math.min(target.bottom, target.top + ENOUGH_PIXELS) <= edge;
    Object.assign(this.element.style, { top: `${edge}px`, left: `${block.left}px`, width: `${block.width}px` });
  }

  scrollToTarget() {
    this.target?.scrollIntoView({
      block: this.target.getBoundingClientRect().height > innerHeight / 2 ? "start" : "center",
    });
  }
}
