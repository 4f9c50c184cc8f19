// mdBook's search does not find Chinese words. This tells a reader who has tried one, and points to the print page, where
// the browser's own find covers the whole book. A theme that lacks mdBook's elements for the search is left as it is.

/**
 * The texts in the book's language, which `search.rs` puts before this script.
 * @type {{ noChinese: string, wholeBook: string, eachChapter: string }}
 */
const searchWords = /** @type {any} */ (self).slicegrowSearchWords;

/** With this at the end of its address, the print page is opened for reading. */
const FOR_FINDING = "?slicegrow-find";

/**
 * mdBook 0.5 starts its ids with `mdbook-`, and mdBook 0.4 does not.
 * @param {string} id
 * @returns {HTMLElement | null}
 */
function partOfSearch(id) {
  return document.getElementById(`mdbook-${id}`) ?? document.getElementById(id);
}

/**
 * What the reader can do instead. An author can turn the print page off.
 * @param {string} query
 * @returns {Node | string}
 */
function otherWayToFind(query) {
  const printButton = partOfSearch("menu-bar")?.querySelector('a[href$="print.html"]');
  if (!(printButton instanceof HTMLAnchorElement)) {
    return searchWords.eachChapter;
  }
  // A browser that knows text fragments scrolls to the first place that has the query.
  const href = `${printButton.href}${FOR_FINDING}#:~:text=${encodeURIComponent(query).replaceAll("-", "%2D")}`;
  return Object.assign(document.createElement("a"), { href, textContent: searchWords.wholeBook });
}

function watchSearch() {
  const [field, header, results] = ["searchbar", "searchresults-header", "searchresults"].map(partOfSearch);
  if (!(field instanceof HTMLInputElement && header && results)) {
    return;
  }
  const hint = Object.assign(document.createElement("p"), { className: "sg-search-hint", role: "status" });
  const update = () => {
    const query = field.value.trim();
    if (results.children.length === 0 && /\p{Script=Han}/u.test(query)) {
      hint.replaceChildren(searchWords.noChinese, otherWayToFind(query));
      header.after(hint);
    } else {
      hint.remove();
    }
  };
  // mdBook rewrites the header after each search. A search from the page's address may be done already.
  new MutationObserver(update).observe(header, { childList: true });
  if (header.textContent) {
    update();
  }
}

/** The print page opens the dialog for printing once it has loaded, which would be in the way of a reader who searches. */
function skipPrintDialog() {
  const { print } = window;
  window.print = () => {};
  addEventListener("load", () =>
    setTimeout(() => {
      window.print = print;
    }),
  );
}

// A page can have several copies of this script, and only the first may act.
if (!document.documentElement.hasAttribute("data-sg-search")) {
  document.documentElement.setAttribute("data-sg-search", "");
  addEventListener("DOMContentLoaded", watchSearch);
  if (location.search === FOR_FINDING) {
    skipPrintDialog();
  }
}
