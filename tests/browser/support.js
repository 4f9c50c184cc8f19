// What a test does with a page, as a reader would do it. Every step waits until the page allows it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { By, Key } from "selenium-webdriver";
import { Command } from "selenium-webdriver/lib/command.js";
import { BROWSER, launch } from "./drivers.js";
import { Site } from "./site.js";

/** How many milliseconds a step may wait. While you work on a failing test, set a shorter time in the environment. */
const PATIENCE = Number(process.env.PATIENCE ?? 60_000);

/**
 * Calls `attempt` until it throws no error, and returns its result.
 * @template T
 * @param {() => Promise<T>} attempt
 * @returns {Promise<T>}
 */
export async function eventually(attempt) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await sleep(50);
    }
  }
}

export class Page {
  /**
   * @param {import("selenium-webdriver").WebDriver} driver
   * @param {Site} site
   */
  constructor(driver, site) {
    this.driver = driver;
    this.site = site;
  }

  /**
   * Opens a page of the book, or any address. The page is loaded anew even if only the part after `#` differs.
   * @param {string} path
   */
  async open(path) {
    await this.driver.get("about:blank");
    await this.driver.get(this.site.address(path));
  }

  /**
   * Opens a page of the book at the size of a small phone, which is 375 by 667.
   * @param {string} path
   */
  async openOnPhone(path) {
    await this.open(`/phone?${this.site.address(path)}`);
    await this.driver.switchTo().frame(0);
  }

  reload() {
    return this.driver.navigate().refresh();
  }

  back() {
    return this.driver.navigate().back();
  }

  /** @returns {Promise<string>} */
  url() {
    return this.run(() => location.href);
  }

  /**
   * Runs a function in the page. It can use nothing of the test but `values`.
   * @template {unknown[]} Values
   * @template T
   * @param {(...values: Values) => T} action
   * @param {Values} values
   * @returns {Promise<Awaited<T>>}
   */
  run(action, ...values) {
    return this.driver.executeScript(action, ...values);
  }

  /**
   * The text of each element that matches `selector` and is in sight.
   * @param {string} selector
   * @returns {Promise<string[]>}
   */
  texts(selector) {
    return this.run((own) => {
      const visible = [...document.querySelectorAll(own)].filter((element) =>
        element.checkVisibility({ visibilityProperty: true }),
      );
      return visible.map((element) =>
        element instanceof HTMLElement ? element.innerText : (element.textContent ?? ""),
      );
    }, selector);
  }

  /**
   * How many elements that match `selector` are in sight.
   * @param {string} selector
   * @returns {Promise<number>}
   */
  async count(selector) {
    return (await this.texts(selector)).length;
  }

  /**
   * Waits until `text` is in sight in an element that matches `selector`. A pattern is matched line by line.
   * @param {string} selector
   * @param {string | RegExp} text
   */
  async sees(selector, text) {
    await eventually(async () => {
      const shown = (await this.texts(selector)).join("\n");
      const isThere = typeof text === "string" ? shown.includes(text) : new RegExp(text, "m").test(shown);
      assert.ok(isThere, `${selector} should show ${text}, but shows: ${shown.slice(0, 600)}`);
    });
  }

  /**
   * @param {string} selector
   * @returns {Promise<import("selenium-webdriver").WebElement>}
   */
  find(selector) {
    return eventually(() => this.driver.findElement(By.css(selector)));
  }

  /**
   * @param {string} selector
   * @returns {Promise<string>}
   */
  async value(selector) {
    return (await this.find(selector)).getProperty("value");
  }

  /**
   * @param {string} selector
   * @param {string} name
   * @returns {Promise<string | null>}
   */
  async attribute(selector, name) {
    return (await this.find(selector)).getDomAttribute(name);
  }

  /** @param {string} selector */
  async click(selector) {
    await eventually(async () => {
      const element = await this.find(selector);
      // The driver would scroll the element to the top, where mdBook's menu bar covers it.
      await this.run((own) => document.querySelector(own)?.scrollIntoView({ block: "center" }), selector);
      await element.click();
    });
  }

  /**
   * @param {string} selector A `select` element.
   * @param {string} value
   */
  async choose(selector, value) {
    await (await this.find(`${selector} option[value="${value}"]`)).click();
  }

  /**
   * Presses keys one after another. Each is a character or a name from `Key`, perhaps with modifiers, as in `CONTROL+z`.
   * @param {string[]} keys
   */
  async press(...keys) {
    const actions = this.driver.actions();
    for (const key of keys) {
      const held = key.split(/(?<=.)\+/).map((name) => /** @type {any} */ (Key)[name] ?? name);
      for (const each of held) {
        actions.keyDown(each);
      }
      for (const each of held.toReversed()) {
        actions.keyUp(each);
      }
    }
    await actions.perform();
  }

  /**
   * Types `text` key by key.
   * @param {string} text
   */
  async type(text) {
    await this.press(...Array.from(text, (character) => (character === "\n" ? "RETURN" : character)));
  }

  /**
   * Replaces the text of a field in one go, as pasting does.
   * @param {string} selector
   * @param {string} text
   */
  async fill(selector, text) {
    await eventually(async () => assert.equal(await this.count(selector), 1, `${selector} should be in sight`));
    await this.run(
      (own, pasted) => {
        const field = /** @type {HTMLTextAreaElement} */ (document.querySelector(own));
        field.focus();
        field.value = pasted;
        field.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste", bubbles: true }));
      },
      selector,
      text,
    );
  }

  /**
   * Sends a command of the DevTools protocol, which only Chromium has.
   * @param {string} command
   * @param {object} parameters
   */
  async devTools(command, parameters) {
    /** @type {any} */ (this.driver.getExecutor()).defineCommand(
      "devTools",
      "POST",
      "/session/:sessionId/goog/cdp/execute",
    );
    await this.driver.execute(new Command("devTools").setParameters({ cmd: command, params: parameters }));
  }

  /** Lays the page out as for print, by swapping the style rules for the screen and for print. */
  async layOutForPrint() {
    await this.run(() => {
      const swap = (/** @type {MediaList} */ media) => {
        media.mediaText = media.mediaText.replace(/print|screen/g, (name) => (name === "print" ? "screen" : "print"));
      };
      for (const sheet of document.styleSheets) {
        swap(sheet.media);
        for (const rule of sheet.cssRules) {
          if (rule instanceof CSSMediaRule) {
            swap(rule.media);
          }
        }
      }
      dispatchEvent(new Event("beforeprint"));
    });
  }

  /**
   * The text of the page as it is printed. It needs `pdftotext`. WebKit's driver can't print, so there it is the text of
   * the page's layout for print.
   * @returns {Promise<string>}
   */
  async printedText() {
    if (BROWSER === "webkit") {
      await this.layOutForPrint();
      return (await this.texts("main")).join("");
    }
    const pdf = Buffer.from(await /** @type {any} */ (this.driver).printPage({}), "base64");
    return execFileSync("pdftotext", ["-layout", "-", "-"], { input: pdf, encoding: "utf8" });
  }
}

const driver = await launch();
after(() => driver.quit());

/**
 * Serves a book, opens one of its pages, and runs `check` on that. It fails if one of the page's scripts does.
 * @param {string} root The book's folder.
 * @param {string} path
 * @param {(page: Page) => Promise<void>} check
 * @param {import("./site.js").SiteOptions & { isPhone?: boolean }} [options]
 */
export async function visit(root, path, check, options = {}) {
  const site = new Site(root, options);
  await site.start();
  const page = new Page(driver, site);
  try {
    await (options.isPhone ? page.openOnPhone(path) : page.open(path));
    await check(page);
    assert.deepEqual(site.errors, []);
  } finally {
    await driver.get("about:blank");
    site.stop();
  }
}
