// The data that the build puts into a page, and that the engine answers with. `protocol.rs` is the other side.

/**
 * What the reader has changed in one block, by the name of the control: `code`, `go`, `arch`, `show`, `compare`, or a
 * field of a settings block. A control that has the author's value is left out.
 * @typedef {Record<string, string>} Edit
 */

/**
 * A block as the author wrote it.
 * @typedef {object} Written
 * @property {number} id The block's position among the chapter's blocks and values in prose.
 * @property {number} root The first of the blocks that run together with this one. They are called a program here.
 * @property {number} leader The block whose release and architecture this one follows.
 * @property {"go" | "settings" | "output" | "value"} kind
 * @property {string} body
 * @property {string | null} code The body without the prefixes of its hidden lines, if it has any.
 * @property {number[]} unnumbered The indexes of the lines that have no number until the reader changes the code.
 * @property {Edit} settings
 * @property {Edit} labels What each control shows while the reader has not changed it.
 */

/**
 * @typedef {object} PageData
 * @property {string} engine The name of the engine's file.
 * @property {string} root The way from the page to the top of the site, such as `../`.
 * @property {string} chapter The path of the chapter's source file.
 * @property {object} book
 * @property {Written[]} blocks
 * @property {Record<string, string>} controls The HTML of the controls, for each kind of block.
 * @property {Record<string, string>} words The texts that the scripts show, in the book's language.
 * @property {[string, Edit][]} examples
 */

/**
 * @typedef {object} Problem
 * @property {string} html
 * @property {[number, number] | null} range Where the error is in the editor's text.
 * @property {string | null} field The setting that is at fault.
 */

/**
 * The new result of one block. It has either a result or a problem.
 * @typedef {object} Answer
 * @property {number} id
 * @property {string | null} result
 * @property {Problem | null} problem
 * @property {string[]} [printed] Each different text that the block's runs print.
 */

export {};
