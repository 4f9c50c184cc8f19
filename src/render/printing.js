// Prepares a page for print, and puts it back afterwards. The folds that hold a figure are opened. A table that would be
// too small to read if it shrank to the paper's width is printed in parts, at the columns that `table_width.rs` has chosen.

/** @type {(() => void)[]} */
const undoing = [];

/**
 * A copy of a table's wrapper that has only the first column, and the columns from `start` up to `end`.
 * @param {Element} wrapper
 * @param {number} start
 * @param {number} end
 * @returns {Element}
 */
function partOfTable(wrapper, start, end) {
  const part = /** @type {Element} */ (wrapper.cloneNode(true));
  part.classList.add("sg-part");
  for (const row of part.querySelectorAll("tr")) {
    let column = 0;
    for (const cell of Array.from(row.cells)) {
      const covered = Array.from({ length: cell.colSpan }, () => column++);
      const kept = covered.filter((each) => each === 0 || (start <= each && each < end)).length;
      if (kept > 0) {
        cell.colSpan = kept;
      } else {
        cell.remove();
      }
    }
  }
  return part;
}

export function beforePrinting() {
  afterPrinting();
  for (const fold of document.querySelectorAll("details:not([open]):has(.slicegrow)")) {
    fold.setAttribute("open", "");
    undoing.push(() => fold.removeAttribute("open"));
  }
  for (const wrapper of document.querySelectorAll(".slicegrow [data-parts]")) {
    const starts = (wrapper.getAttribute("data-parts") ?? "").split(" ").map(Number);
    const parts = starts.map((start, at) => partOfTable(wrapper, start, starts[at + 1] ?? Infinity));
    wrapper.after(...parts);
    undoing.push(...parts.map((part) => () => part.remove()));
  }
}

export function afterPrinting() {
  for (const undo of undoing.splice(0)) {
    undo();
  }
}
