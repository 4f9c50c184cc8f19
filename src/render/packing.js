// Restores the markup that `packing.rs` has compressed. That file describes the format.

/**
 * @param {string} packed
 * @returns {string}
 */
export function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  let read = 0;
  /** @returns {number} */
  function takeNumber() {
    const byte = bytes[read++];
    return byte < 128 ? byte : byte - 128 + 128 * takeNumber();
  }

  const text = new Uint8Array(takeNumber());
  let written = 0;
  while (written < text.length) {
    const newBytes = takeNumber();
    text.set(bytes.subarray(read, read + newBytes), written);
    read += newBytes;
    written += newBytes;
    const end = written + takeNumber();
    const distance = takeNumber();
    // The bytes are copied one by one, because a repetition may overlap its source.
    for (; written < end; written++) {
      text[written] = text[written - distance];
    }
  }
  return new TextDecoder().decode(text);
}
