// Starts the playground on a page. It connects the session, which has the state, to the blocks, the engine and the address
// bar.

/** @import { Answer, PageData, Written } from "./types.js" */
/** @import { Progress } from "./scheduler.js" */

import { BlockControls } from "./block.js";
import { LINK_START } from "./links.js";
import { ValueInProse } from "./results.js";
import { Runner } from "./runner.js";
import { Scheduler } from "./scheduler.js";
import { Session } from "./session.js";

/** The key under which a tab keeps its latest link, with the time. */
const LATEST_LINK = "slicegrow link";

class Playground {
  /** @param {PageData} data */
  constructor(data) {
    this.data = data;
    // mdBook shows the first chapter at the top of the site too, and says so in this variable.
    // @ts-expect-error
    const root = new URL((typeof path_to_root === "string" ? path_to_root : data.root) || ".", location.href);
    this.runner = new Runner(new URL(data.engine, root).href);
    this.scheduler = new Scheduler(
      { run: (program) => this.run(program), cancel: () => this.runner.cancel() },
      (program, progress) => this.report(program, progress),
    );
    /** @type {Written | undefined} The block whose link is in the address bar. */
    this.shared = undefined;
    /** @type {Map<Written, BlockControls | ValueInProse>} */
    this.parts = new Map();
    for (const written of data.blocks) {
      this.addPart(written);
    }
    this.session = new Session(data.blocks, {
      storage: () => localStorage,
      prefix: `slicegrow ${root.pathname} ${data.chapter} `,
      now: Date.now,
      isOffered: (block, name, value) => this.isOffered(block, name, value),
      examples: data.examples.map(([, edit]) => edit.code),
      changed: (program) => this.changed(program),
    });
  }

  /** @param {Written} written */
  addPart(written) {
    // A block with `playground=false` has no such element, although another block may need its code.
    const element = document.querySelector(`:is(.sg-play, .sg-value)[data-block="${written.id}"]`);
    if (element && written.kind === "value") {
      this.parts.set(written, new ValueInProse(written, this.data.words));
    } else if (element instanceof HTMLElement) {
      const controls = new BlockControls(element, written, {
        data: this.data,
        session: () => this.session,
        prepare: () => void this.runner.load().catch(() => {}),
        stop: (block) => this.scheduler.end(block.root, "stopped"),
        share: (block) => this.share(block),
      });
      this.parts.set(written, controls);
    }
  }

  /** @returns {BlockControls[]} */
  blocks() {
    return [...this.parts.values()].filter((part) => part instanceof BlockControls);
  }

  /**
   * @param {Written} block
   * @param {string} name
   * @param {string} value
   * @returns {boolean}
   */
  isOffered(block, name, value) {
    // The release of a chain is kept with its leader, which need not have controls itself.
    const isOfChain = ["go", "arch", "compare"].includes(name);
    const owners = this.blocks().filter(
      ({ written }) => written === block || (isOfChain && written.leader === block.id),
    );
    return owners.some((owner) => owner.offers(name, value));
  }

  start() {
    this.refresh();
    for (const program of new Set(this.data.blocks.map((block) => block.root).toReversed())) {
      if (this.session.edits.changedIn(program).length > 0) {
        this.scheduler.start(program);
      }
    }
    this.followLink();
    addEventListener("hashchange", () => this.followLink());
    addEventListener("pageshow", (event) => {
      // After Back, a browser may show the page as it was left, although the reader has edited the chapter since.
      if (event.persisted && this.session.saved.isOutdated()) {
        location.reload();
      }
      // It may also put the values that it remembers into the controls, some time after the page is shown.
      setTimeout(() => this.refresh());
    });
  }

  refresh() {
    for (const block of this.blocks()) {
      block.refresh();
    }
  }

  /** @param {number} program */
  changed(program) {
    this.refresh();
    const isEdited = this.session.edits.changedIn(program).length > 0;
    if (isEdited) {
      this.scheduler.start(program);
    } else {
      this.scheduler.end(program, []);
    }
    if (this.shared?.root === program && location.hash.startsWith(LINK_START)) {
      this.setAddress(isEdited ? this.session.link(this.shared) : "");
    }
  }

  /**
   * @param {number} program
   * @returns {Promise<Answer[]>}
   */
  async run(program) {
    const { book, words } = this.data;
    const blocks = this.session.edits.program(program);
    try {
      return await this.runner.run({ book, blocks, edits: this.session.edits.forEngine(program) });
    } catch (error) {
      const html = words[error instanceof Error ? error.message : ""] ?? words.crashed;
      return blocks.map(({ id }) => ({ id, result: null, problem: { html, range: null, field: null } }));
    }
  }

  /**
   * @param {number} program
   * @param {Progress} progress
   */
  report(program, progress) {
    const source = this.data.words[this.session.linked.has(program) ? "linked" : "yours"];
    for (const written of this.session.edits.program(program)) {
      if (Array.isArray(progress)) {
        const answer = progress.find(({ id }) => id === written.id);
        this.parts.get(written)?.show(answer, source);
      } else {
        this.parts.get(written)?.showProgress(progress);
      }
    }
  }

  /**
   * Puts `hash` into the address bar. The history entry keeps the time, by which a reload can tell whether the link or the
   * saved edit is newer.
   * @param {string} hash
   */
  setAddress(hash) {
    try {
      history.replaceState({ slicegrow: Date.now() }, "", location.href.split("#")[0] + hash);
      sessionStorage.setItem(LATEST_LINK, JSON.stringify({ [hash]: Date.now() }));
    } catch {
      // Safari refuses more than 100 changes in 10 seconds. The saved edit is then newer than the link, and wins.
    }
  }

  /**
   * When the link in the address bar was put there, if this tab has shown it before.
   * @returns {number | undefined}
   */
  timeOfLink() {
    // After Back, WebKit can lose the state of a history entry.
    const latest = this.session.saved.attempt(() => JSON.parse(sessionStorage.getItem(LATEST_LINK) ?? ""));
    return history.state?.slicegrow ?? latest?.[location.hash];
  }

  /**
   * @param {Written} block
   * @returns {Promise<string>}
   */
  async share(block) {
    this.shared = block;
    this.setAddress(this.session.link(block));
    try {
      await navigator.clipboard.writeText(location.href);
      return this.data.words.copied;
    } catch {
      return this.data.words.inAddress;
    }
  }

  followLink() {
    document.querySelector(".sg-notice")?.remove();
    this.shared = undefined;
    if (!location.hash.startsWith(LINK_START)) {
      return;
    }
    let link;
    try {
      link = this.session.follow(location.hash, this.timeOfLink());
    } catch {
      this.notify(this.blocks()[0], this.data.words.damaged);
      return;
    }
    const focus = this.blocks().find(({ written }) => written === link.focus);
    this.shared = link.focus;
    this.setAddress(this.session.link(link.focus));
    if (focus) {
      focus.isOpen = true;
      focus.refresh();
      this.notify(focus, link.isOutdated ? this.data.words.linkOutdated : "");
    }
  }

  /**
   * Brings a block into sight, with a message above it unless that is empty.
   * @param {BlockControls} block
   * @param {string} message
   */
  notify({ element }, message) {
    if (message) {
      const notice = Object.assign(document.createElement("p"), { className: "sg-notice", role: "alert" });
      notice.textContent = message;
      element.prepend(notice);
    }
    // The block may be inside a fold of the author's, such as the answer to a quiz.
    for (let fold = element.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
      fold.open = true;
    }
    element.scrollIntoView({ block: "start" });
  }
}

addEventListener("DOMContentLoaded", () => {
  const data = document.querySelectorAll("script.sg-data");
  // print.html joins several chapters for printing, so it gets no controls.
  if (data.length === 1 && !location.pathname.endsWith("/print.html")) {
    new Playground(JSON.parse(data[0].textContent ?? "")).start();
  }
});
