// The controls of one block. At rest the block is as the author made it, with one button that opens it. An open block has
// its editor or its fields, and a bar of pickers and buttons.

/** @import { Answer, Edit, PageData, Written } from "./types.js" */
/** @import { Session } from "./session.js" */

import { linesOfComment } from "./comments.js";
import { EarlierEdits } from "./earlier.js";
import { Editor, onTyping, selectionOf } from "./editor.js";
import { offsetInEditor, unnumberedInEditor } from "./edits.js";
import { Preview } from "./preview.js";
import { Results, find } from "./results.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/**
 * What a block needs from its page.
 * @typedef {object} Host
 * @property {PageData} data
 * @property {() => Session} session
 * @property {() => void} prepare Starts to load the engine.
 * @property {(block: Written) => void} stop
 * @property {(block: Written) => Promise<string>} share Makes a link, and gives the words that say where it is.
 */

/** A click on the code opens the editor after this many milliseconds, unless it turns out to begin a double click. */
const DOUBLE_CLICK = 250;

/**
 * How many characters of `code` come before the place of a click.
 * @param {Element} code
 * @returns {number}
 */
function clickedOffset(code) {
  const { anchorNode, anchorOffset = 0 } = getSelection() ?? {};
  if (!anchorNode || !code.contains(anchorNode)) {
    return 0;
  }
  const range = new Range();
  range.setStart(code, 0);
  range.setEnd(anchorNode, anchorOffset);
  return range.toString().length;
}

/**
 * A picker's first choice is the author's, and a later one may have the same words. This hides whichever of the two is not
 * needed. The later one is needed while it is chosen, as it can be by a link or for the whole page.
 * @param {HTMLSelectElement} picker
 */
function hideRepeatedChoice(picker) {
  const [authors, ...others] = picker.options;
  const repeated = others.find((option) => option.text === authors.text);
  if (repeated) {
    authors.hidden = repeated.selected;
    repeated.hidden = !repeated.selected;
  }
}

export class BlockControls {
  /**
   * @param {HTMLElement} element
   * @param {Written} written
   * @param {Host} host
   */
  constructor(element, written, host) {
    this.element = element;
    this.written = written;
    this.host = host;
    this.isFull = element.classList.contains("sg-full");
    this.isOpen = this.isFull;

    const made = document.createElement("div");
    made.innerHTML = host.data.controls[written.kind];
    this.opener = find(made, ".sg-open");
    this.panel = find(made, ".sg-panel");
    this.earlier = new EarlierEdits(find(made, ".sg-offer"), written, host.data.words, (edit) => this.describe(edit));
    this.results = new Results(find(made, ".sg-results"), host.data.words);
    this.controls = /** @type {Control[]} */ ([
      ...made.querySelectorAll("select:not([name=example]), input, textarea"),
    ]);
    const editor = made.querySelector(".sg-editor");
    this.editor =
      editor instanceof HTMLElement ? new Editor(editor, (...change) => this.typed("code", ...change)) : null;

    // The author's code stays above the results until the editor opens in its place.
    this.code = this.editor && element.querySelector(":scope > pre");
    this.results.authors.append(...[...element.children].filter((child) => child !== this.code));
    element.append(...made.children);
    this.preview = new Preview(element, this.results);
    this.code?.querySelector(".buttons")?.append(this.opener);
    element.classList.add("sg-ready");
    // A click anywhere in the block then gives it the focus, so that it gets the keys before mdBook does.
    element.tabIndex = -1;

    this.label();
    this.listen();
  }

  /** Shows the author's values in the pickers, and the defaults in the empty fields. */
  label() {
    for (const control of this.controls) {
      const label = this.written.labels[control.name];
      if (label !== undefined && control instanceof HTMLSelectElement) {
        control.options[0].text = label;
      } else if (label !== undefined && control instanceof HTMLInputElement) {
        control.placeholder = label;
      }
    }
    const examples = this.element.querySelector("[name=example]");
    if (this.isFull && examples instanceof HTMLSelectElement) {
      examples.hidden = false;
      examples.append(...this.host.data.examples.map(([title], at) => new Option(title, String(at))));
      examples.addEventListener("change", () => {
        const [, edit] = this.host.data.examples[Number(examples.value)];
        this.host.session().replace(this.written, edit);
      });
    }
  }

  listen() {
    for (const control of this.controls) {
      if (control instanceof HTMLSelectElement) {
        control.addEventListener("change", () => this.picked(control));
      } else if (control instanceof HTMLInputElement) {
        onTyping(control, (...change) => this.typed(control.name, ...change));
      }
    }
    this.element.addEventListener("click", (event) => this.clicked(event));
    this.element.addEventListener("keydown", (event) => this.pressed(event));
    // The browser's menu and a phone's gestures can ask for an undo too.
    this.element.addEventListener("beforeinput", (event) => {
      if (event.inputType.startsWith("history")) {
        event.preventDefault();
        if (this.element.contains(document.activeElement)) {
          this.travel(event.inputType === "historyUndo" ? "undo" : "redo");
        }
      }
    });
  }

  /**
   * @param {string} name
   * @returns {Control}
   */
  control(name) {
    return /** @type {Control} */ (this.controls.find((control) => control.name === name));
  }

  /**
   * Whether the reader could give the control with this name this value.
   * @param {string} name
   * @param {string} value
   * @returns {boolean}
   */
  offers(name, value) {
    const control = this.controls.find((each) => each.name === name);
    if (control instanceof HTMLSelectElement) {
      return [...control.options].some((option) => option.value === value);
    }
    return control !== undefined || (name === "compare" && value === "on");
  }

  /** @returns {[number, number]} */
  selection() {
    return this.editor ? selectionOf(this.editor.area) : [0, 0];
  }

  /**
   * @param {string} name
   * @param {[number, number]} selection
   * @param {import("./undo.js").Keystroke} [key]
   */
  typed(name, selection, key) {
    this.host.session().change(this.written, { [name]: this.control(name).value }, selection, key);
  }

  /** @param {HTMLSelectElement} picker */
  picked(picker) {
    // Whoever picks a release while all are compared wants to see that one.
    const changes = picker.name === "go" ? { go: picker.value, compare: "" } : { [picker.name]: picker.value };
    this.host.session().change(this.written, /** @type {Record<string, string>} */ (changes), this.selection());
  }

  /** @param {MouseEvent} event */
  clicked(event) {
    const target = /** @type {Element} */ (event.target);
    const button = target.closest("button[name]");
    if (button instanceof HTMLButtonElement) {
      const { top } = button.getBoundingClientRect();
      this.act(button);
      // These buttons change the editor's height, and must stay under the pointer for the next click.
      if (["undo", "redo", "reset"].includes(button.name)) {
        scrollBy(0, button.getBoundingClientRect().top - top);
      }
      this.keepFocus();
    } else if (this.code?.contains(target) && !target.closest(".buttons") && event.detail === 1) {
      setTimeout(() => {
        if (getSelection()?.isCollapsed !== false) {
          this.open(clickedOffset(find(this.element, ":scope > pre > code")));
        }
      }, DOUBLE_CLICK);
    }
  }

  /** @param {HTMLButtonElement} button */
  act(button) {
    const [session, written] = [this.host.session(), this.written];
    /** @type {Record<string, () => void>} */
    const actions = {
      edit: () => this.open(0),
      compare: () => session.change(written, { compare: session.edits.value(written, "compare") ? "" : "on" }),
      everywhere: () => session.spreadRelease(written),
      undo: () => this.travel("undo"),
      redo: () => this.travel("redo"),
      reset: () => session.replace(written, {}),
      link: () => void this.host.share(written).then((note) => this.results.say(note)),
      stop: () => this.host.stop(written),
      results: () => this.preview.scrollToTarget(),
      close: () => {
        this.isOpen = false;
        this.refresh();
        this.opener.focus();
      },
      accept: () => {
        this.isOpen = true;
        this.earlier.fold.open = false;
        session.bringBack(written, this.earlier.listed[Number(button.value)]);
        this.panel.scrollIntoView({ block: "nearest" });
      },
      dismiss: () => {
        session.saved.acknowledge(written);
        this.refresh();
      },
    };
    actions[button.name]?.();
  }

  /** @param {KeyboardEvent} event */
  pressed(event) {
    const key = event.key.toLowerCase();
    if (this.isOpen && (event.ctrlKey || event.metaKey) && !event.altKey && ["z", "y"].includes(key)) {
      event.preventDefault();
      this.travel(key === "y" || event.shiftKey ? "redo" : "undo");
    }
    // mdBook turns the page for the arrow keys, and has shortcuts for some letters.
    if (this.isOpen || key.startsWith("arrow")) {
      event.stopPropagation();
    }
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction) {
    const selection = this.host.session().travel(this.written, direction, this.selection());
    if (selection) {
      this.editor?.area.setSelectionRange(...selection);
    }
  }

  /** @param {number} caret */
  open(caret) {
    this.isOpen = true;
    this.refresh();
    this.host.prepare();
    this.editor?.area.setSelectionRange(caret, caret);
    this.controls[0].focus({ preventScroll: true });
  }

  /** If the control that had the focus is gone, the block takes it. Otherwise the next arrow key would turn the page. */
  keepFocus() {
    const focused = document.activeElement;
    if (!focused || focused === document.body || focused.closest("[hidden], .sg-offer > details:not([open]) ol")) {
      this.element.focus({ preventScroll: true });
    }
  }

  /** Makes the controls show the session's state. */
  refresh() {
    const [session, written] = [this.host.session(), this.written];
    const isRewritten = session.edits.isRewritten(written);
    // Results must not stand under code that did not give them, or name lines whose numbers are out of sight.
    const needsEditor = isRewritten || Boolean(this.editor && session.edits.value(written, "show"));
    this.isOpen ||= needsEditor;
    this.element.classList.toggle("sg-editing", this.isOpen);
    this.panel.hidden = !this.isOpen;
    this.opener.hidden = this.isOpen;
    for (const control of this.controls) {
      const value = session.edits.value(written, control.name);
      if (control.value !== value) {
        control.value = value;
      }
      if (control instanceof HTMLSelectElement) {
        hideRepeatedChoice(control);
      }
    }
    if (this.isOpen) {
      this.editor?.paint();
      this.editor?.number(isRewritten ? [] : unnumberedInEditor(written));
    }

    /** @type {(name: string) => HTMLElement} */
    const button = (name) => find(this.panel, `[name=${name}]`);
    button("compare").ariaPressed = String(session.edits.value(written, "compare") !== "");
    button("everywhere").hidden = session.withOtherRelease(written).length === 0;
    button("undo").ariaDisabled = String(session.history(written).past.length === 0);
    button("redo").ariaDisabled = String(session.history(written).future.length === 0);
    button("close").hidden = this.isFull;
    // Close keeps its place while it can't be used, so that the buttons beside it don't move.
    button("close").style.visibility = needsEditor ? "hidden" : "";
    const examples = this.panel.querySelector("select[name=example]");
    if (examples instanceof HTMLSelectElement) {
      const chosen = this.host.data.examples.findIndex(
        ([, edit]) => edit.code === session.edits.value(written, "code"),
      );
      examples.value = chosen < 0 ? "" : String(chosen);
    }

    this.earlier.refresh(session, this.isOpen);
    find(this.element, ".sg-unsaved").hidden = !isRewritten || session.saved.unsaved.size === 0;
    this.markComments();
  }

  /** Marks the author's comments that a change may have made false, in the editor and in any other listing of the code. */
  markComments() {
    const unchecked = this.host.session().edits.uncheckedComments(this.written);
    let isAnyInSight = false;
    for (const comment of this.element.querySelectorAll(".hljs-comment")) {
      const isUnchecked = linesOfComment(comment.textContent ?? "").some((line) => unchecked.includes(line));
      comment.classList.toggle("sg-unchecked", isUnchecked);
      isAnyInSight ||= isUnchecked && comment.getClientRects().length > 0;
    }
    // Without mdBook's highlighter no comment is marked, but the reader of an open block is still warned.
    find(this.element, ".sg-caveat").hidden = !isAnyInSight && !(this.isOpen && unchecked.length > 0);
  }

  /**
   * An edit's code, or else its fields as the reader sees them, with a line for each.
   * @param {Edit} edit
   * @returns {string}
   */
  describe(edit) {
    const fields = this.controls.filter((control) => control.closest(".sg-fields") && control.name in edit);
    const lines = fields.map((field) => {
      const choices = field instanceof HTMLSelectElement ? [...field.options] : [];
      const value = choices.find((choice) => choice.value === edit[field.name])?.text ?? edit[field.name];
      return `${field.closest("label")?.firstChild?.textContent} = ${value}`;
    });
    return edit.code ?? lines.join("\n");
  }

  /** @param {"waiting" | "slow" | "stopped"} progress */
  showProgress(progress) {
    this.results.showProgress(progress);
    if (progress !== "waiting") {
      this.editor?.mark(null);
      this.preview.showState();
    }
  }

  /**
   * @param {Answer | undefined} answer
   * @param {string} source
   */
  show(answer, source) {
    const hadFocus = this.element.contains(document.activeElement);
    const release = this.host.session().edits.value(this.written, "go");
    // A closed block has no picker to show that its release is not the author's.
    this.results.show(answer, release && !this.isOpen ? `${source} · Go ${release}` : source);
    const { range = null, field = null } = answer?.problem ?? {};
    // Until the code is edited, the engine runs the author's text, which has comments that the editor leaves out.
    const isRewritten = this.host.session().edits.isRewritten(this.written);
    const inEditor = (/** @type {number} */ offset) => (isRewritten ? offset : offsetInEditor(this.written, offset));
    this.editor?.mark(range && [inEditor(range[0]), inEditor(range[1])]);
    this.markComments();
    // The output may be in a later block, which gets its answer after this one.
    queueMicrotask(() => this.preview.show(answer));
    for (const control of this.controls) {
      control.ariaInvalid = String(control.name === (range ? "code" : field));
    }
    if (hadFocus) {
      this.keepFocus();
    }
  }
}
