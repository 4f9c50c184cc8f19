// Moves the steppers of a page. `stepper.rs` writes their HTML, and a stepper's slider holds its current step.

import { drawUnpackedPicture, unpackForPrint, unpackSteps } from "./packed-steps.js";
import { distanceToShow, marksOfLine, nearestStep, stepAfterKey } from "./steps.js";

/** How many pixels above and below a line of code or output are scrolled into view with it. */
const AROUND_LINE = 24;
/** The same on all sides of a cell, where it covers the array's name and a header. */
const AROUND_CELL = 60;
/** The height of mdBook's menu bar, which can cover the top of the window. */
const MENU_BAR = 50;

/**
 * @param {Element} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(parent, selector) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(selector))];
}

/**
 * Scrolls `pane` up or down until `box` is in view, with `around` pixels to spare. The page stays where it is.
 * @param {Element} pane
 * @param {DOMRect} box
 * @param {number} around
 */
function scrollDownTo(pane, box, around) {
  const { top } = pane.getBoundingClientRect();
  pane.scrollTop += distanceToShow([top, top + pane.clientHeight], [box.top - around, box.bottom + around]);
}

/**
 * @param {Element} stepper
 * @param {number[]} reached The line that each running call has reached.
 * @param {boolean} panics Whether the last of those lines has panicked.
 */
function markLines(stepper, reached, panics) {
  const [code] = all(stepper, ".sg-code > code");
  for (const line of all(code, ":scope > [data-line]")) {
    const { isCurrent, isCalling } = marksOfLine(Number(line.dataset.line), reached);
    line.classList.toggle("sg-line", isCurrent);
    line.classList.toggle("sg-panic", isCurrent && panics);
    line.classList.toggle("sg-call", isCalling);
    if (isCurrent) {
      scrollDownTo(code, line.getBoundingClientRect(), AROUND_LINE);
    }
  }
}

/**
 * Keeps the newest line of output in view.
 * @param {Element} stepper
 */
function scrollOutput(stepper) {
  const [pane] = all(stepper, ".sg-printed pre");
  if (!pane) {
    return;
  }
  // From the top, the least scrolling leaves as many of the earlier lines in view as fit.
  pane.scrollTop = 0;
  const lastLine = [...(all(pane, ".sg-now").at(-1)?.getClientRects() ?? [])].at(-1);
  if (lastLine) {
    scrollDownTo(pane, lastLine, AROUND_LINE);
  }
}

/**
 * Scrolls to the last cell that the current step has written, or else to the last header that it has changed.
 * @param {Element} stepper
 * @param {boolean} mayScrollPage
 */
function showChange(stepper, mayScrollPage) {
  const [pane] = all(stepper, ".sg-pictures > .sg-now .sg-drawings > div");
  const change = all(pane, ".sg-stressed").at(-1) ?? all(pane, ".sg-heavy").at(-1);
  if (!change) {
    return;
  }
  const [view, box] = [pane.getBoundingClientRect(), change.getBoundingClientRect()];
  pane.scrollLeft += distanceToShow([view.left, view.right], [box.left - AROUND_CELL, box.right + AROUND_CELL]);
  scrollDownTo(pane, box, AROUND_CELL);
  if (mayScrollPage && change.getBoundingClientRect().bottom > innerHeight) {
    // The whole picture comes into view, so that the buttons need not move again at the next step.
    const { top } = stepper.getBoundingClientRect();
    scrollBy(0, Math.max(distanceToShow([MENU_BAR, innerHeight], [top, view.bottom]), 0));
  }
}

/**
 * @param {Element} stepper
 * @param {HTMLInputElement} slider
 * @param {number} step
 */
function showStep(stepper, slider, step) {
  unpackSteps(stepper);
  for (const part of all(stepper, "[data-step]")) {
    part.classList.toggle("sg-now", Number(part.dataset.step) === step);
  }
  for (const part of all(stepper, "[data-from]")) {
    part.classList.toggle("sg-now", Number(part.dataset.from) <= step);
  }
  drawUnpackedPicture(stepper);
  const { lines = "", position = "", news = "", panics } = all(stepper, ".sg-title")[step].dataset;
  markLines(stepper, lines.split(" ").map(Number), panics !== undefined);
  scrollOutput(stepper);

  const [back, forward] = all(stepper, "[data-move]");
  back.setAttribute("aria-disabled", String(step === 0));
  forward.setAttribute("aria-disabled", String(step === Number(slider.max)));
  slider.value = String(step);
  slider.setAttribute("aria-valuetext", position);
  all(stepper, ".sg-news")[0].textContent = news;
}

/**
 * The step that an event asks for, if it asks for one.
 * @param {Event} event
 * @param {HTMLInputElement} slider
 * @returns {number | undefined}
 */
function wantedStep(event, slider) {
  const [step, last] = [slider.valueAsNumber, Number(slider.max)];
  if (event instanceof KeyboardEvent) {
    return stepAfterKey(event, step, last);
  }
  if (event.type === "input") {
    return step;
  }
  const button = /** @type {Element} */ (event.target).closest("[data-move]");
  return button ? nearestStep(step + Number(button.getAttribute("data-move")), last) : undefined;
}

/** @param {Event} event */
function handle(event) {
  const stepper = event.target instanceof Element && event.target.closest(".sg-stepper");
  if (!stepper) {
    return;
  }
  const slider = /** @type {HTMLInputElement} */ (stepper.querySelector("input"));
  const step = wantedStep(event, slider);
  if (step === undefined) {
    return;
  }
  if (event instanceof KeyboardEvent) {
    // mdBook would turn the page for an arrow key.
    event.preventDefault();
    event.stopPropagation();
  }
  showStep(stepper, slider, step);
  // The playground sets the step of a new stepper while the reader types elsewhere, and then the page must stay still.
  showChange(stepper, event.type === "click" || stepper.contains(document.activeElement));
}

// print.html has a copy of this script for each chapter, and only the first may add listeners.
if (!document.documentElement.hasAttribute("data-sg-steps")) {
  document.documentElement.setAttribute("data-sg-steps", "");
  // Listeners on the window also serve steppers that are added later, and they run before mdBook's own.
  for (const type of ["click", "input", "keydown"]) {
    addEventListener(type, handle, true);
  }
  addEventListener("beforeprint", unpackForPrint);
}
