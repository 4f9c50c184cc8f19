// Compares versions of a block's text, to tell which are worth keeping and how they differ.

/** A step that removes this many characters, not counting white space, removes too much to type again from memory. */
const BULK_CHARACTERS = 20;

/** A version is told from the others by at most this many of its lines. */
const TELLING_LINES = 2;

/**
 * Whether going from `before` to `after` deletes or replaces much of the text: a long stretch, or most of a short text.
 * A change of indentation removes nothing.
 * @param {string} before
 * @param {string} after
 * @returns {boolean}
 */
export function removesMuch(before, after) {
  const [old, now] = [before, after].map((text) => text.replace(/\s/g, ""));
  const shorter = Math.min(old.length, now.length);
  let sameAtStart = 0;
  while (sameAtStart < shorter && old[sameAtStart] === now[sameAtStart]) {
    sameAtStart += 1;
  }
  let sameAtEnd = 0;
  while (sameAtStart + sameAtEnd < shorter && old.at(-1 - sameAtEnd) === now.at(-1 - sameAtEnd)) {
    sameAtEnd += 1;
  }
  const removed = old.length - sameAtStart - sameAtEnd;
  return removed >= BULK_CHARACTERS || removed > old.length / 2;
}

/**
 * How often each word and each other character occurs in `text`.
 * @param {string} text
 * @returns {Map<string, number>}
 */
function countWords(text) {
  const counts = new Map();
  for (const word of text.match(/\w+|\S/g) ?? []) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts;
}

/**
 * How many characters are in the words that `words` has and `other` lacks.
 * @param {Map<string, number>} words
 * @param {Map<string, number>} other
 * @returns {number}
 */
function charactersBeyond(words, other) {
  let characters = 0;
  for (const [word, count] of words) {
    characters += word.length * Math.max(0, count - (other.get(word) ?? 0));
  }
  return characters;
}

/**
 * The value of each of `versions`, which is about how many characters the reader would have to type to get it back from
 * the nearest of the `published` texts and the newer versions.
 * @param {string[]} versions The newest comes first.
 * @param {string[]} published The author's text and the examples.
 * @returns {number[]}
 */
export function valuesOf(versions, published) {
  const others = published.map(countWords);
  return versions.map((version) => {
    const words = countWords(version);
    const value = Math.min(...others.map((other) => charactersBeyond(words, other)));
    others.push(words);
    return value;
  });
}

/**
 * For each of `versions`, the lines that best tell it from the others. The reader's own lines go before published ones,
 * and of those the ones that the fewest versions have. The chosen lines keep their order.
 * @param {string[]} versions
 * @param {string[]} published
 * @returns {string[][]}
 */
export function tellingLines(versions, published) {
  /** @type {(text: string) => string[]} */
  const linesOf = (text) => [...new Set(text.split("\n").map((line) => line.trim()))].filter(Boolean);
  const publishedLines = new Set(published.flatMap(linesOf));
  const counts = new Map();
  for (const line of versions.flatMap(linesOf)) {
    counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  return versions.map((version) => {
    const lines = linesOf(version);
    const own = lines.filter((line) => !publishedLines.has(line));
    const candidates = own.length > 0 ? own : lines;
    const rarest = [...candidates]
      .sort((first, second) => counts.get(first) - counts.get(second))
      .slice(0, TELLING_LINES);
    return candidates.filter((line) => rarest.includes(line));
  });
}
