// The book that most tests of the playground use, and the controls of its blocks.

import { go } from "./books.js";

export const FIRST = "var s []int\ns = append(s, 1)\nfmt.Println(cap(s)) // 4";
export const FIVE = FIRST.replace("1)", "1, 2, 3, 4, 5)");

/** Its blocks are 0 (`FIRST`), 1 (a value in prose), 2 (which continues 0), 3 (settings) and 4 (not editable). */
export const CHAPTER = [
  "# Chapter\n\n",
  go("", FIRST),
  "It has room for {{#slicegrow cap(s)}}.\n\n",
  go(",continue", "# n := len(s)\nfmt.Println(n * 111)"),
  "> - Nested:\n>\n>   ```slicegrow\n>   len = 2\n>   append = 3\n>   expect = [6]\n>   ```\n\n",
  go("playground=false fold=true", 'fmt.Println("fixed")\n// Output: fixed'),
].join("");

/** The page of `CHAPTER`. */
export const PATH = "deep/er/a.html";

export const CHAPTERS = {
  "deep/er/a.md": CHAPTER,
  "b.md": go("playground=full", "fmt.Println(42)"),
  "c.md": go("show=output", FIRST),
};

export class Block {
  /**
   * @param {import("./support.js").Page} page
   * @param {number} id The block's position among the chapter's blocks and values in prose.
   */
  constructor(page, id) {
    this.page = page;
    this.selector = `.sg-play[data-block="${id}"]`;
  }

  /**
   * The selector of one of the block's controls.
   * @param {string} name
   * @returns {string}
   */
  control(name) {
    return `${this.selector} [name=${name}]`;
  }

  /** @param {string} name */
  click(name) {
    return this.page.click(this.control(name));
  }

  /** @param {string} name */
  value(name) {
    return this.page.value(this.control(name));
  }

  /** @returns {Promise<boolean>} */
  async isOpen() {
    return (await this.page.count(`${this.selector} .sg-panel`)) > 0;
  }

  async open() {
    if (!(await this.isOpen())) {
      await this.click("edit");
    }
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  async choose(name, value) {
    await this.open();
    await this.page.choose(this.control(name), value);
  }

  /**
   * Replaces the code, or the text of the field `name`.
   * @param {string} text
   */
  async write(text, name = "code") {
    await this.open();
    await this.page.fill(this.control(name), text);
  }

  /** Opens the list of earlier edits. */
  listEarlier() {
    return this.page.click(`${this.selector} .sg-offer > details > summary`);
  }

  /** @param {string | RegExp} text */
  shows(text) {
    return this.page.sees(`${this.selector} .sg-results`, text);
  }
}
