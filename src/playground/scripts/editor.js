// The code editor. It is a plain text area over a coloured copy of its text, so that input methods, screen readers and
// phones work as usual.

/** @import { TextChange } from "./indentation.js" */
/** @import { Keystroke } from "./undo.js" */

import { lineBreak, outdentFor, tab } from "./indentation.js";

/** Colouring a longer text would delay each key. */
const LONGEST_HIGHLIGHTED = 30000;

/**
 * Shows `text` in `code`, coloured by the highlighter that mdBook ships.
 * @param {Element} code
 * @param {string} text
 */
export function highlight(code, text) {
  const { hljs } = /** @type {any} */ (self);
  code.classList.add("hljs");
  if (hljs?.getLanguage("go") && text.length < LONGEST_HIGHLIGHTED) {
    code.innerHTML = hljs.highlight("go", text, true).value;
  } else {
    code.textContent = text;
  }
}

/**
 * Colours the text that `code` has, and keeps the elements in it, such as the lines of a stepper.
 * @param {Element} code
 */
export function highlightInPlace(code) {
  const { hljs } = /** @type {any} */ (self);
  if (hljs?.getLanguage("go") && (code.textContent ?? "").length < LONGEST_HIGHLIGHTED) {
    hljs.highlightBlock(code);
  }
  code.classList.add("hljs");
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @returns {[number, number]}
 */
export function selectionOf(field) {
  return [field.selectionStart ?? 0, field.selectionEnd ?? 0];
}

/**
 * Calls `changed` whenever the reader has changed the text in `field`. Text that an input method is still composing does
 * not count.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {(selection: [number, number], key?: Keystroke) => void} changed Gets the selection from before the change.
 */
export function onTyping(field, changed) {
  let before = selectionOf(field);
  field.addEventListener("beforeinput", (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) {
      before = selectionOf(field);
    }
  });
  field.addEventListener("compositionstart", () => {
    before = selectionOf(field);
  });
  field.addEventListener("compositionend", () => changed(before));
  field.addEventListener("input", (event) => {
    const { inputType = "", data = "", isComposing = false } = event instanceof InputEvent ? event : {};
    const isOneKey = inputType === "insertText" ? data?.length === 1 : inputType.startsWith("deleteContent");
    const key = { control: field.name, character: data ?? "", from: before[0], to: selectionOf(field)[0] };
    if (!isComposing) {
      changed(before, isOneKey ? key : undefined);
    }
  });
}

export class Editor {
  /**
   * @param {HTMLElement} element The element with the class `sg-editor`.
   * @param {(selection: [number, number], key?: Keystroke) => void} changed
   */
  constructor(element, changed) {
    this.changed = changed;
    this.area = /** @type {HTMLTextAreaElement} */ (element.querySelector("textarea"));
    this.colours = /** @type {HTMLElement} */ (element.querySelector("code"));
    this.marks = /** @type {HTMLElement} */ (element.querySelector(".sg-marks"));
    this.numbers = /** @type {HTMLElement} */ (element.querySelector(".sg-numbers"));
    /** Whether the last key was Escape, after which Tab moves the focus on. */
    this.mayLeave = false;
    /** @type {string | undefined} The text that the coloured copy has. */
    this.painted = undefined;
    onTyping(this.area, changed);
    this.area.addEventListener("input", () => {
      this.paint();
      this.revealCaret();
    });
    this.area.addEventListener("keydown", (event) => this.handleTab(event));
    this.area.addEventListener("beforeinput", (event) => this.indent(event));
  }

  /** @param {KeyboardEvent} event */
  handleTab(event) {
    if (event.isComposing || event.key === "Shift") {
      return;
    }
    // With Shift, WebKit on Linux has no name for the key, but it still has its code.
    const isTab = event.key === "Tab" || event.code === "Tab";
    const isForEditor = isTab && !(this.mayLeave || event.ctrlKey || event.altKey || event.metaKey);
    this.mayLeave = event.key === "Escape";
    if (isForEditor) {
      event.preventDefault();
      this.apply(tab(this.area.value, selectionOf(this.area), event.shiftKey));
    }
  }

  /**
   * A phone's keyboard does not report which key was pressed, so indenting goes by the input itself.
   * @param {InputEvent} event
   */
  indent(event) {
    const [text, selection] = [this.area.value, selectionOf(this.area)];
    let change;
    if (["insertLineBreak", "insertParagraph"].includes(event.inputType)) {
      change = lineBreak(text, selection);
    } else if (event.inputType === "insertText") {
      change = outdentFor(text, selection, event.data ?? "");
    }
    if (change && event.cancelable && !event.isComposing) {
      event.preventDefault();
      this.apply(change);
    }
  }

  /** @param {TextChange} change */
  apply(change) {
    const before = selectionOf(this.area);
    this.area.setRangeText(change.text, change.start, change.end);
    this.area.setSelectionRange(...change.selection);
    this.paint();
    this.changed(before);
    this.revealCaret();
  }

  /** Scrolls to the caret, and leaves room under it for the strip that repeats the output. */
  revealCaret() {
    const caret = document.createElement("span");
    const marks = [...this.marks.childNodes];
    caret.textContent = " ";
    this.marks.replaceChildren(this.area.value.slice(0, this.area.selectionEnd), caret);
    caret.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.marks.replaceChildren(...marks);
  }

  /** Brings the coloured copy up to date with the text area. */
  paint() {
    if (this.painted !== this.area.value) {
      this.painted = this.area.value;
      highlight(this.colours, `${this.area.value}\n`);
      this.marks.textContent = "";
      this.number([]);
    }
  }

  /**
   * Numbers the lines as the messages do. Those don't count the lines that the author's page hides or leaves out.
   * @param {number[]} unnumbered The indexes of those lines.
   */
  number(unnumbered) {
    let count = 0;
    const numbers = this.area.value.split("\n").map((_, at) => {
      count += unnumbered.includes(at) ? 0 : 1;
      return unnumbered.includes(at) ? "" : count;
    });
    this.numbers.textContent = numbers.join("\n");
  }

  /**
   * Underlines the place of an error.
   * @param {[number, number] | null} range
   */
  mark(range) {
    this.marks.textContent = "";
    if (!range) {
      return;
    }
    const text = this.area.value;
    // An error about missing text has an empty range, so the mark goes on the character before it.
    const isVisible = range[0] < range[1] && text[range[0]] !== "\n";
    const start = isVisible ? range[0] : Math.max(0, text.slice(0, range[0]).trimEnd().length - 1);
    const mark = document.createElement("mark");
    mark.textContent = text.slice(start, Math.max(range[1], start + 1));
    this.marks.append(text.slice(0, start), mark);
  }
}
