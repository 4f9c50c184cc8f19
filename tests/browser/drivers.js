// Starts the browser that the variable BROWSER_UNDER_TEST names: `chromium` (the default), `firefox` or `webkit`. Each is driven through
// its own WebDriver server, which must be on PATH. WebKit has no headless mode, so run it under `xvfb-run`.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { WebDriver } from "selenium-webdriver";

// These parts of the package can be found only as CommonJS modules.
const require = createRequire(import.meta.url);
const http = require("selenium-webdriver/http");
// @ts-expect-error This part has no declared types.
const portprober = require("selenium-webdriver/net/portprober");
const remote = require("selenium-webdriver/remote");

export const BROWSER = process.env.BROWSER_UNDER_TEST ?? "chromium";

// `main.rs` reads this file too. Root has flags of its own, because Chromium refuses to start as root with its sandbox on.
const { always, asRoot } = JSON.parse(readFileSync(new URL("chromium-flags.json", import.meta.url), "utf8"));
const CHROMIUM_FLAGS = [...always, ...(process.getuid?.() === 0 ? asRoot : [])];

/** @type {Record<string, { server: string, capabilities: object }>} */
const BROWSERS = {
  chromium: { server: "chromedriver", capabilities: { "goog:chromeOptions": { args: CHROMIUM_FLAGS } } },
  firefox: { server: "geckodriver", capabilities: { "moz:firefoxOptions": { args: ["-headless"] } } },
  webkit: { server: "WebKitWebDriver", capabilities: {} },
};

/** @returns {Promise<WebDriver>} */
export async function launch() {
  const { server, capabilities } = BROWSERS[BROWSER];
  const port = await portprober.findFreePort("127.0.0.1");
  const service = new remote.DriverService(server, { port, args: [`--port=${port}`], hostname: "127.0.0.1" });
  const executor = new http.Executor(new http.HttpClient(await service.start()));
  const driver = await WebDriver.createSession(executor, capabilities, () => service.kill());
  await driver.manage().window().setRect({ width: 1280, height: 1000 });
  return driver;
}
