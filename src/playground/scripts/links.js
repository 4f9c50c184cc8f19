// Writes the reader's edits into the part of an address after `#`, and reads them back.
//
// That part is `slicegrow=` and then JSON in URL-safe Base64. Readers keep and publish links, so every version of the
// JSON must stay readable:
//
// - Version 1 is `[focus, { id: edit }]`. It knows blocks only by their positions.
// - Version 2 is `{ version: 2, focus, edits: [{ identity, edit }] }`, where `focus` is an identity too.

/** @import { Edit, Written } from "./types.js" */
/** @import { Identities, Identity } from "./identity.js" */

import { isEdit } from "./identity.js";

export const LINK_START = "#slicegrow=";

/**
 * @typedef {object} Link
 * @property {Written} focus The block whose button made the link.
 * @property {Map<Written, Edit>} edits
 * @property {boolean} isOutdated Whether the author has changed one of the blocks since the link was made.
 */

/**
 * @param {string} text
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function fromBase64(text) {
  const plain = atob(text);
  const bytes = new Uint8Array(plain.length);
  for (let at = 0; at < bytes.length; at += 1) {
    bytes[at] = plain.charCodeAt(at);
  }
  return bytes;
}

/**
 * @param {Written} focus
 * @param {[Written, Edit][]} edits
 * @param {Identities} identities
 * @returns {string}
 */
export function writeLink(focus, edits, identities) {
  const json = JSON.stringify({
    version: 2,
    focus: identities.of(focus),
    edits: edits.map(([block, edit]) => ({ identity: identities.of(block), edit })),
  });
  const base64 = btoa(Array.from(new TextEncoder().encode(json), (byte) => String.fromCharCode(byte)).join(""));
  return LINK_START + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * Reads a link. Throws an error if the link is damaged, or if the page has no block for it.
 * @param {string} hash
 * @param {Identities} identities
 * @returns {Link}
 */
export function readLink(hash, identities) {
  const bytes = fromBase64(hash.slice(LINK_START.length).replaceAll("-", "+").replaceAll("_", "/"));
  const json = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  const link = Array.isArray(json) ? fromVersion1(json, identities) : fromVersion2(json, identities);
  if (![...link.edits.values()].every(isEdit)) {
    throw new Error("an edit has something other than text");
  }
  return link;
}

/**
 * @param {Written | undefined} block
 * @returns {Written}
 */
function found(block) {
  if (!block) {
    throw new Error("the page has no such block");
  }
  return block;
}

/**
 * @param {any[]} json
 * @param {Identities} identities
 * @returns {Link}
 */
function fromVersion1([focus, byId], identities) {
  /** @type {(id: unknown) => Written} */
  const blockAt = (id) => found(identities.blocks.find((block) => block.id === Number(id)));
  /** @type {Map<Written, Edit>} */
  const edits = new Map();
  for (const [id, edit] of Object.entries(byId)) {
    // Comparing was one of the choices of the release.
    edits.set(blockAt(id), edit.go === "all" ? { ...edit, go: "", compare: "on" } : edit);
  }
  return { focus: blockAt(focus), edits, isOutdated: false };
}

/**
 * @param {{ version: number, focus: Identity, edits: { identity: Identity, edit: Edit }[] }} json
 * @param {Identities} identities
 * @returns {Link}
 */
function fromVersion2(json, identities) {
  if (json.version !== 2) {
    throw new Error("the link is of an unknown version");
  }
  /** @type {(identity: Identity) => Written} */
  const blockOf = (identity) => {
    // A link has no room for the author's old text. The edited code is usually close enough to it.
    const code = json.edits.find((each) => each.identity.id === identity.id)?.edit.code ?? "";
    return found(identities.unchanged(identity) ?? identities.closest(identity, code));
  };
  return {
    focus: blockOf(json.focus),
    edits: new Map(json.edits.map(({ identity, edit }) => [blockOf(identity), edit])),
    isOutdated: json.edits.some(({ identity }) => !identities.unchanged(identity)),
  };
}
