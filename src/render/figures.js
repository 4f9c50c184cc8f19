// Improves folded figures and very wide tables. Both can be read without this script, and only a page that has one of
// them gets it.

import { afterPrinting, beforePrinting } from "./printing.js";

/**
 * Turns folded text back into real text, which the reader can select and find. It was written as attributes to keep it
 * out of mdBook's search index.
 */
function restoreFoldedText() {
  for (const holder of document.querySelectorAll("details [data-folded]")) {
    holder.replaceWith(holder.getAttribute("data-folded") ?? "");
  }
}

// print.html has a copy of this script for each chapter, and only the first may add listeners.
if (!document.documentElement.hasAttribute("data-sg-figures")) {
  document.documentElement.setAttribute("data-sg-figures", "");
  // The text is restored while the page is being parsed, because mdBook's script highlights code at the page's end.
  const parsing = new MutationObserver(restoreFoldedText);
  parsing.observe(document, { childList: true, subtree: true });
  addEventListener("DOMContentLoaded", () => {
    parsing.disconnect();
    restoreFoldedText();
  });
  addEventListener("beforeprint", beforePrinting);
  addEventListener("afterprint", afterPrinting);
}
