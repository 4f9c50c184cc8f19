// Moves the steppers of a page. `stepper.rs` writes their HTML, and a stepper's slider holds its current step.

import { marksOfLine, nearestStep, stepAfterKey } from "./steps.js";

/**
 * @param {Element} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(parent, selector) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(selector))];
}

/**
 * @param {Element} stepper
 * @param {number[]} reached The line that each running call has reached.
 */
function markLines(stepper, reached) {
  const [code] = all(stepper, ".sg-code");
  all(code, "li").forEach((line, at) => {
    const { isCurrent, isCalling } = marksOfLine(at + 1, reached);
    line.classList.toggle("sg-line", isCurrent);
    line.classList.toggle("sg-call", isCalling);
    if (isCurrent) {
      code.scrollTop = line.offsetTop - code.clientHeight / 2;
    }
  });
}

/**
 * @param {Element} stepper
 * @param {HTMLInputElement} slider
 * @param {number} step
 */
function showStep(stepper, slider, step) {
  for (const part of all(stepper, "[data-step]")) {
    part.classList.toggle("sg-now", Number(part.dataset.step) === step);
  }
  for (const part of all(stepper, "[data-from]")) {
    part.classList.toggle("sg-now", Number(part.dataset.from) <= step);
  }
  const { lines = "", position = "", news = "" } = all(stepper, ".sg-title")[step].dataset;
  markLines(stepper, lines.split(" ").map(Number));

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
}

// print.html has a copy of this script for each chapter, and only the first may add listeners.
if (!document.documentElement.hasAttribute("data-sg-steps")) {
  document.documentElement.setAttribute("data-sg-steps", "");
  // Listeners on the window also serve steppers that are added later, and they run before mdBook's own.
  for (const type of ["click", "input", "keydown"]) {
    addEventListener(type, handle, true);
  }
}
