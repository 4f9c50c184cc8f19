// The author's comments in the editor. Directions for the plugin are left out, and the others may stop being true.

/** Matches a comment, or a string or a rune, in which `//` starts no comment. A comment takes the spaces before it along. */
const COMMENT_OR_LITERAL = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|[ \t]*\/\/.*|\/\*[^]*?\*\//g;

/** Matches the comments that `go/comments.rs` takes as a request for a picture. */
const SNAPSHOT = /^\s*\/\/\s*snapshot\s*([:：].*)?$/i;

/**
 * The code without its `// snapshot` comments, as the page shows it. A line that has nothing else is removed.
 * @param {string} code
 * @returns {{ text: string, removed: number[] }} `removed` has the indexes of those lines.
 */
export function withoutSnapshots(code) {
  const before = code.split("\n");
  const after = code.replace(COMMENT_OR_LITERAL, (token) => (SNAPSHOT.test(token) ? "" : token)).split("\n");
  const removed = [...after.keys()].filter((at) => after[at] === "" && before[at] !== "");
  return { text: after.filter((_, at) => !removed.includes(at)).join("\n"), removed };
}

/**
 * @param {string} comment
 * @returns {string[]}
 */
export function linesOfComment(comment) {
  return comment.split("\n").map((line) => line.trim());
}

/**
 * The lines of the comments in `code` that may say something about it. A directive such as `//go:noinline` does not.
 * @param {string} code
 * @returns {string[]}
 */
export function remarksIn(code) {
  const comments = (code.match(COMMENT_OR_LITERAL) ?? []).filter((token) => /^\s*\/(?!\/go:)/.test(token));
  return comments.flatMap(linesOfComment).filter((line) => /[^/*]/.test(line));
}
