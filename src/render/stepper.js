// Moves the steppers of a page. It is inlined on one line, so each comment must have a line of its own.
// The listeners are on the window, so they also serve steppers that are added later, and run before mdBook's own.
(() => {
  const root = document.documentElement;
  // print.html has a copy of this script for each chapter, and only the first may add listeners.
  if (root.hasAttribute("data-sg-steps")) return;
  root.setAttribute("data-sg-steps", "");

  /** @param {Element} stepper @param {(step: number) => number} move */
  function go(stepper, move) {
    /** @param {string} selector @returns {HTMLElement[]} */
    const all = (selector) => [.../** @type {NodeListOf<HTMLElement>} */ (stepper.querySelectorAll(selector))];
    const slider = /** @type {HTMLInputElement} */ (all("input")[0]);
    slider.value = String(move(slider.valueAsNumber));
    const step = slider.valueAsNumber;
    all("[data-step]").forEach((part) => part.classList.toggle("sg-now", Number(part.dataset.step) === step));
    all("[data-from]").forEach((part) => part.classList.toggle("sg-now", Number(part.dataset.from) <= step));
    const { lines = "", position = "", news = "" } = all(".sg-title")[step].dataset;
    const calls = lines.split(" ").map(Number);
    all(".sg-code>li").forEach((line, at) => {
      line.classList.toggle("sg-line", calls.at(-1) === at + 1);
      line.classList.toggle("sg-call", calls.slice(0, -1).includes(at + 1));
    });
    const [code, line] = [all(".sg-code")[0], all(".sg-line")[0]];
    if (line) code.scrollTop = line.offsetTop - code.clientHeight / 2;
    const [back, forward] = all("[data-move]");
    back.setAttribute("aria-disabled", String(step === 0));
    forward.setAttribute("aria-disabled", String(step === Number(slider.max)));
    slider.setAttribute("aria-valuetext", position);
    all(".sg-news")[0].textContent = news;
  }

  /** @type {Record<string, (step: number) => number>} */
  const keys = { ArrowLeft: (step) => step - 1, ArrowRight: (step) => step + 1, Home: () => 0, End: () => 1e9 };

  /** @param {Event} event */
  function handle(event) {
    const target = event.target instanceof Element ? event.target : root;
    const stepper = target.closest(".sg-stepper");
    if (!stepper) return;
    const by = target.closest("[data-move]")?.getAttribute("data-move");
    if (event.type === "input") go(stepper, (step) => step);
    if (event.type === "click" && by) go(stepper, (step) => step + Number(by));
    if (event instanceof KeyboardEvent && Object.hasOwn(keys, event.key) && !(event.altKey || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      event.stopPropagation();
      go(stepper, keys[event.key]);
    }
  }
  ["click", "input", "keydown"].forEach((type) => addEventListener(type, handle, true));
})();
