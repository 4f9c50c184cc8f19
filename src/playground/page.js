// Sends a reader's edits to the engine, and puts the engine's answers into the page.

/** @typedef {Record<string, string>} Edit */
/** @typedef {{ id: number, root: number, leader: number, kind: string, body: string, code: string | null, settings: Edit, labels: Edit }} Written */
/** @typedef {{ engine: string, root: string, book: object, blocks: Written[], controls: Edit, words: Edit, examples: [string, Edit][] }} Data */
/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */
/** @typedef {{ written: Written, load: () => void, show: (answer: Answer | undefined) => void, wait: () => void }} Part */

/** @param {Data} data */
function playground({ engine, root, book, blocks, controls, words, examples }) {
  const LINK = "#slicegrow=";
  // mdBook shows the first chapter at the top of the site too, and says so in this variable.
  // @ts-expect-error
  const { load, run } = runner((typeof path_to_root === "string" ? path_to_root : root) + engine);
  /** @type {Record<number, Edit>} */
  const edits = {};
  /** Programs, each by the id of its first block: those whose edits came from a link, and those that wait for results. */
  const [linked, waiting] = [new Set(), new Set()];
  /** @type {Part[]} */
  const parts = [];
  /** @param {number} id */
  const kin = (id) => parts.filter((part) => part.written.root === id);
  /** @param {number} id @returns {Record<number, Edit>} */
  const editsOf = (id) => Object.fromEntries(blocks.filter((block) => block.root === id && Object.keys(edits[block.id] ?? {}).length).map((block) => [block.id, edits[block.id]]));
  /** @param {Written} written @param {string} name */
  const editFor = (written, name) => (edits[name === "go" || name === "arch" ? written.leader : written.id] ??= {});
  let latest = 0;

  /** Runs the program of block `id`. That cancels any run of another program, which is started again afterwards. @param {number} id */
  async function update(id) {
    const turn = ++latest;
    const queue = [id, ...[...waiting].filter((other) => other !== id)];
    waiting.add(id);
    kin(id).forEach((part) => part.wait());
    for (const next of queue) {
      const own = editsOf(next);
      if (!Object.keys(own).length) linked.delete(next);
      /** @param {Error} error @returns {Answer[]} */
      const failure = (error) => kin(next).map(({ written }) => ({ id: written.id, result: null, problem: { html: words[error.message] ?? words.crashed, range: null, field: null } }));
      const request = { book, blocks: blocks.filter((block) => block.root === next), edits: own };
      const answers = Object.keys(own).length ? await run(request).catch(failure) : [];
      if (!answers || turn !== latest) return;
      waiting.delete(next);
      kin(next).forEach((part) => part.show(answers.find((answer) => answer.id === part.written.id)));
    }
  }

  /** @param {HTMLElement} element @param {Written} written @returns {Part} */
  function value(element, written) {
    const authors = element.textContent;
    return {
      written,
      load() {},
      wait() {},
      show(answer) {
        // mdBook copies headings into its sidebar, so a value may be on the page twice.
        for (const copy of document.querySelectorAll(`.sg-value[data-block="${written.id}"]`)) {
          copy.textContent = answer ? (answer.result ?? copy.textContent) : authors;
          copy.classList.toggle("sg-yours", Boolean(answer));
          copy.classList.toggle("sg-stale", Boolean(answer?.problem));
          if (answer) copy.setAttribute("title", words[answer.problem ? "stale" : linked.has(written.root) ? "linked" : "yours"]);
          else copy.removeAttribute("title");
        }
      },
    };
  }

  /** @param {HTMLElement} element @param {Written} written @returns {Part} */
  function block(element, written) {
    const made = Object.assign(document.createElement("div"), { innerHTML: controls[written.kind] });
    /** @param {string} selector */
    const find = (selector) => /** @type {HTMLElement} */ (made.querySelector(selector));
    const [bar, form, state, problem, live] = [".sg-bar", ".sg-form", ".sg-state", ".sg-problem", ".sg-live"].map(find);
    const [compare, edit, example] = ["compare", "edit", "example"].map((name) => find(`[name=${name}]`));
    const inputs = /** @type {Control[]} */ ([...made.querySelectorAll("select:not([name=example]), input, textarea")]);
    const area = made.querySelector("textarea");
    const text = area && editor(area);
    const isFull = element.classList.contains("sg-full");
    /** @param {Control} input */
    const authors = (input) => (input === area ? (written.code ?? written.body).replace(/\r\n?/g, "\n").trimEnd() : input instanceof HTMLInputElement ? (written.settings[input.name] ?? "") : "");
    for (const input of inputs.filter((one) => one instanceof HTMLSelectElement && one.name !== "show")) {
      input.children[0].textContent = written.labels[input.name] ?? written.settings[input.name] ?? "heap";
    }
    // The author's code stays above the results until the editor opens in its place.
    const results = Object.assign(document.createElement("div"), { className: "sg-results" });
    const own = Object.assign(document.createElement("div"), { className: "sg-authors" });
    own.append(...[...element.children].filter((child) => !area || child.localName !== "pre"));
    results.append(state, problem, own, live);
    element.prepend(bar, ...(form ? [form] : []));
    element.append(results);
    element.classList.add("sg-ready");
    state.textContent = words.authors;
    state.dataset.note = "";

    /** @param {boolean} isOpen */
    function open(isOpen) {
      if (!form) return;
      form.hidden = !isOpen;
      edit.setAttribute("aria-expanded", String(isOpen));
      element.classList.toggle("sg-editing", isOpen);
      if (isOpen) text?.paint();
    }
    const isFormEdited = () => inputs.some((input) => form?.contains(input) && input.name in editFor(written, input.name));

    /** @param {Edit} changes */
    function change(changes) {
      for (const input of inputs.filter((one) => one.name in changes)) {
        if (changes[input.name] === authors(input)) delete editFor(written, input.name)[input.name];
        else editFor(written, input.name)[input.name] = changes[input.name];
      }
      kin(written.root).forEach((part) => part.load());
      void update(written.root);
    }

    /** @type {Record<string, () => void>} */
    const buttons = {
      compare: () => change({ go: editFor(written, "go").go === "all" ? "" : "all" }),
      edit() {
        // The editor can't be closed while the code is edited, or the results would stand under the author's code.
        open(form.hidden || isFormEdited() || isFull);
        /** @type {HTMLElement} */ (form.querySelector("textarea, input")).focus();
        load().catch(() => {});
      },
      reset() {
        change(Object.fromEntries(inputs.map((input) => [input.name, authors(input)])));
        open(isFull);
        if (location.hash.startsWith(LINK)) history.replaceState(null, "", location.href.split("#")[0]);
      },
      link() {
        const bytes = new TextEncoder().encode(JSON.stringify([written.id, editsOf(written.root)]));
        const packed = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
        history.replaceState(null, "", LINK + packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""));
        const copying = navigator.clipboard?.writeText(location.href) ?? Promise.reject();
        void copying.then(() => "copied", () => "inAddress").then((word) => (state.dataset.note = words[word]));
      },
    };
    bar.addEventListener("click", ({ target }) => target instanceof HTMLButtonElement && buttons[target.name]());
    for (const input of inputs) {
      input.addEventListener("input", (event) => {
        text?.paint();
        if (!(event instanceof InputEvent && event.isComposing)) change({ [input.name]: input.value });
      });
      input.addEventListener("compositionend", () => change({ [input.name]: input.value }));
    }
    // mdBook uses the arrow keys and some letters as shortcuts, so keys typed here must not reach it.
    [bar, form].forEach((part) => part?.addEventListener("keydown", (event) => event.stopPropagation()));
    if (isFull) {
      example.hidden = false;
      example.append(...examples.map(([title], at) => new Option(title, String(at))));
      example.addEventListener("input", () => {
        const chosen = /** @type {HTMLSelectElement} */ (example).value;
        linked.delete(written.root);
        if (chosen) change(examples[Number(chosen)][1]);
      });
    }

    return {
      written,
      load() {
        for (const input of inputs) {
          const wanted = editFor(written, input.name)[input.name] ?? authors(input);
          if (input.value !== wanted) input.value = wanted;
        }
        compare.setAttribute("aria-pressed", String(editFor(written, "go").go === "all"));
        // If the author hid the code, the editor opens to show it, because the chosen view may refer to its lines.
        const lacksCode = area && editFor(written, "show").show && !element.querySelector(":scope > pre");
        if (isFull || lacksCode || isFormEdited() || element.classList.contains("sg-editing")) open(true);
      },
      wait() {
        results.setAttribute("aria-busy", "true");
        state.dataset.note = words.running;
      },
      show(answer) {
        if (!answer) live.replaceChildren();
        if (typeof answer?.result === "string") replace(live, answer.result);
        // Until an edit has run without an error, the result on the page is still the author's.
        own.hidden = Boolean(answer) && (answer?.result !== null || own.hidden);
        problem.innerHTML = answer?.problem?.html ?? "";
        text?.mark(answer?.problem?.range ?? null);
        inputs.forEach((input) => input.setAttribute("aria-invalid", String(input.name === (answer?.problem?.range ? "code" : answer?.problem?.field))));
        element.classList.toggle("sg-yours", Boolean(answer));
        element.classList.toggle("sg-stale", Boolean(answer?.problem));
        const said = words[answer && linked.has(written.root) ? "linked" : own.hidden ? "yours" : "authors"];
        if (state.textContent !== said) state.textContent = said;
        state.dataset.note = answer?.problem ? words.stale : "";
        results.removeAttribute("aria-busy");
      },
    };
  }

  /** Replaces a block's results. An open fold stays open, and a stepper stays at its step. @param {HTMLElement} live @param {string} html */
  function replace(live, html) {
    const [wasOpen, step] = [live.parentElement?.querySelector(":not([hidden]) > * > details[open]"), live.querySelector("input")?.value];
    live.innerHTML = html;
    live.querySelectorAll("code.language-go, code.lang-go").forEach((code) => highlight(code, code.textContent ?? ""));
    live.querySelectorAll("details").forEach((fold) => (fold.open = Boolean(wasOpen)));
    if (step) live.querySelectorAll("input").forEach((slider) => Object.assign(slider, { value: step }).dispatchEvent(new Event("input")));
  }

  /** Anyone can write a link, so only text for a control that the reader has is taken from it. */
  function followLink() {
    if (!location.hash.startsWith(LINK)) return;
    try {
      const bytes = fromBase64(location.hash.slice(LINK.length).replaceAll("-", "+").replaceAll("_", "/"));
      const [id, given] = JSON.parse(new TextDecoder().decode(bytes));
      const family = kin(/** @type {Part} */ (parts.find((part) => part.written.id === id)).written.root);
      family.forEach(({ written }) => [written.id, written.leader].forEach((own) => delete edits[own]));
      for (const { written } of family) {
        for (const input of /** @type {NodeListOf<Control>} */ (elementOf(written).querySelectorAll(":is(.sg-bar, .sg-form) :is(select:not([name=example]), input, textarea)"))) {
          const own = given[editFor(written, input.name) === edits[written.id] ? written.id : written.leader]?.[input.name];
          const isOffered = !(input instanceof HTMLSelectElement) || [...input.options].some((option) => option.value && option.value === own);
          if (typeof own === "string" && isOffered) editFor(written, input.name)[input.name] = own;
        }
      }
      linked.add(family[0].written.root);
      family.forEach((part) => part.load());
      document.querySelector(`.sg-play[data-block="${Number(id)}"]`)?.scrollIntoView({ block: "center" });
      void update(family[0].written.root);
    } catch {
      // A link that is cut short, or older than the page, leaves the page as the author made it.
    }
  }

  /** @param {Written} written */
  const elementOf = (written) => /** @type {HTMLElement} */ (document.querySelector(`:is(.sg-play, .sg-value)[data-block="${written.id}"]`));
  parts.push(...blocks.filter(elementOf).map((written) => (written.kind === "value" ? value : block)(elementOf(written), written)));
  parts.forEach((part) => part.load());
  followLink();
  addEventListener("hashchange", followLink);
}

addEventListener("DOMContentLoaded", () => {
  const all = document.querySelectorAll("script.sg-data");
  // print.html joins several chapters for printing, so it gets no controls.
  if (all.length === 1) playground(JSON.parse(all[0].textContent ?? ""));
});
