// The rules of a stepper, apart from the page: where a key leads, how each line of code is marked, and how far to
// scroll. Steps are counted from 0, and lines from 1.

/**
 * The step that is nearest to `step`, in a stepper whose last step is `last`.
 * @param {number} step
 * @param {number} last
 * @returns {number}
 */
export function nearestStep(step, last) {
  return Math.min(Math.max(step, 0), last);
}

/**
 * The step that a key leads to from `step`. It is `undefined` if the stepper leaves the key to the browser.
 * @param {{ key: string, altKey?: boolean, ctrlKey?: boolean, metaKey?: boolean }} press
 * @param {number} step
 * @param {number} last
 * @returns {number | undefined}
 */
export function stepAfterKey({ key, altKey, ctrlKey, metaKey }, step, last) {
  const targets = new Map(Object.entries({ ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: last }));
  const target = targets.get(key);
  return target === undefined || altKey || ctrlKey || metaKey ? undefined : nearestStep(target, last);
}

/**
 * Whether a line is the one that has just run, or has a call that is still running. In a recursive function it can be both.
 * @param {number} line
 * @param {number[]} reached The line that each running call has reached, with the innermost call last.
 * @returns {{ isCurrent: boolean, isCalling: boolean }}
 */
export function marksOfLine(line, reached) {
  return { isCurrent: reached.at(-1) === line, isCalling: reached.slice(0, -1).includes(line) };
}

/**
 * A range of positions along one axis, in pixels.
 * @typedef {[start: number, end: number]} Extent
 */

/**
 * The least distance by which to scroll so that `target` is inside `view`. If it does not fit, its start wins.
 * @param {Extent} view
 * @param {Extent} target
 * @returns {number}
 */
export function distanceToShow([viewStart, viewEnd], [start, end]) {
  return Math.min(Math.max(end - viewEnd, 0), start - viewStart);
}
