// Measures the figures of built pages. `main.rs` loads it in a page beside them.

/** @typedef {{ pages: string[], themes: string[], widths: number[], extraStyle: string }} Plan */
/** @typedef {{ text: string, box: DOMRect, within: Element, colour: string, size: number }} Label */

/** Text may touch its neighbour or its edge by this many pixels. */
const SLACK = 1;
const LEAST_CONTRAST = 4.5;
/** The size in pixels below which no label may shrink. */
const SMALLEST_LABEL = 10;
const pixel = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d", { willReadFrequently: true })
);
/** @type {Map<string, number>} */
const luminances = new Map();

/** @param {string} colour any CSS colour @returns {number} */
function luminance(colour) {
  if (!luminances.has(colour)) {
    pixel.fillStyle = colour;
    pixel.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pixel.getImageData(0, 0, 1, 1).data]
      .map((byte) => byte / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    luminances.set(colour, 0.2126 * r + 0.7152 * g + 0.0722 * b);
  }
  return luminances.get(colour) ?? 0;
}

/** @param {string} text @param {string} ink @param {string} paper @returns {string[]} */
function contrastProblems(text, ink, paper) {
  const [dark, light] = [luminance(ink), luminance(paper)].sort((a, b) => a - b);
  const ratio = (light + 0.05) / (dark + 0.05);
  return ratio < LEAST_CONTRAST ? [`"${text}" has contrast ${ratio.toFixed(2)}`] : [];
}

/** @param {Element | null} element @returns {string} */
function background(element) {
  if (!element) return "white";
  const colour = getComputedStyle(element).backgroundColor;
  return colour === "rgba(0, 0, 0, 0)" ? background(element.parentElement) : colour;
}

/** @param {DOMRect} a @param {DOMRect} b @returns {boolean} */
function overlap(a, b) {
  const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  return across > SLACK && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;
}

/** @param {DOMRect} outer @param {DOMRect} inner @returns {boolean} */
function holds(outer, inner) {
  return (
    Math.max(outer.left - inner.left, inner.right - outer.right, outer.top - inner.top, inner.bottom - outer.bottom) <=
    SLACK
  );
}

/** Generated content can't be measured, so each one is traded for a span. @param {Document} page */
function exposeData(page) {
  for (const cell of page.querySelectorAll(".slicegrow [data-text]")) {
    cell.appendChild(page.createElement("span")).textContent = cell.getAttribute("data-text");
    cell.setAttribute("data-text", "");
  }
}

/** @param {Element} svg @returns {Label[]} */
function labelsOf(svg) {
  const scale = svg.getBoundingClientRect().width / Number(svg.getAttribute("width"));
  return [...svg.querySelectorAll("text, span")].map((element) => {
    const [box, style] = [element.getBoundingClientRect(), getComputedStyle(element)];
    const within = element.closest("foreignObject");
    // SVG text reports the font's whole line, of which the letters fill about three quarters.
    const inked = within ? box : new DOMRect(box.x, box.y + box.height / 8, box.width, box.height * 0.75);
    return {
      text: element.textContent ?? "",
      box: inked,
      within: within ?? svg,
      colour: within ? style.color : style.fill,
      size: parseFloat(style.fontSize) * scale,
    };
  });
}

/** @param {Element} svg @param {Label[]} labels @returns {string[]} */
function drawingProblems(svg, labels) {
  const fills = [...svg.querySelectorAll("rect")]
    .map((shape) => {
      const { fill, fillOpacity } = getComputedStyle(shape);
      return { box: shape.getBoundingClientRect(), fill, percent: 100 * Number(fillOpacity) };
    })
    .filter((shape) => shape.fill !== "none");
  return labels.flatMap(({ text, box, within, colour, size }, at) => {
    const isWhole = [within, svg].every((edge) => holds(edge.getBoundingClientRect(), box));
    const shapes = fills.filter((shape) => overlap(shape.box, box));
    /** @type {(below: string, shape: { fill: string, percent: number }) => string} */
    const paint = (below, { fill, percent }) => `color-mix(in srgb, ${fill} ${percent}%, ${below})`;
    const paper = shapes.reduce(paint, background(svg));
    // A translucent shape may lie on top of the text, and then tints that too.
    const ink = shapes.filter((shape) => shape.percent < 100).reduce(paint, colour);
    return [
      ...labels
        .slice(0, at)
        .filter((other) => overlap(other.box, box))
        .map((other) => `"${text}" overlaps "${other.text}"`),
      ...(isWhole ? [] : [`"${text}" is clipped`]),
      ...(size > 0 && size < SMALLEST_LABEL ? [`"${text}" is too small, at ${size.toFixed(1)} pixels`] : []),
      ...contrastProblems(text, ink, paper),
    ];
  });
}

/** What scrolls sideways must show a shadow at its edge, and nothing else may cut content off. @param {Element} element @returns {string[]} */
function cueProblems(element) {
  const { overflowX, backgroundAttachment } = getComputedStyle(element);
  const hides =
    overflowX !== "visible" &&
    element.scrollWidth > element.clientWidth + SLACK &&
    !element.matches("svg, svg *, .sg-news, input");
  return hides && !backgroundAttachment.includes("local")
    ? [`${element.localName}.${element.className} hides content with no cue`]
    : [];
}

/** @param {Document} page @returns {{ labels: number, problems: string[] }} */
function audit(page) {
  exposeData(page);
  const drawings = [...page.querySelectorAll(".slicegrow svg")].map((svg) => ({ svg, labels: labelsOf(svg) }));
  const prose = [
    ...page.querySelectorAll(".slicegrow :is(p, li, td, th, dt, dd, code, samp, figcaption), .slicegrow-fold summary"),
  ];
  const scrollers = [page.documentElement, ...page.querySelectorAll(".content")];
  const problems = [
    ...drawings.flatMap(({ svg, labels }) => drawingProblems(svg, labels)),
    ...prose.flatMap((text) =>
      contrastProblems((text.textContent ?? "").slice(0, 30), getComputedStyle(text).color, background(text)),
    ),
    ...[...page.querySelectorAll(".slicegrow *")].flatMap(cueProblems),
    ...(scrollers.some((element) => element.scrollWidth > element.clientWidth + SLACK)
      ? ["the page scrolls sideways"]
      : []),
  ];
  return { labels: drawings.reduce((sum, drawing) => sum + drawing.labels.length, 0), problems };
}

/** @param {string} address @param {number} width @param {string} extraStyle @returns {Promise<HTMLIFrameElement>} */
async function load(address, width, extraStyle) {
  const frame = Object.assign(document.createElement("iframe"), { src: address, width: String(width), height: "900" });
  document.body.append(frame);
  // print.html would open the print dialog.
  Object.assign(frame.contentWindow ?? {}, { print() {} });
  await new Promise((loaded) => frame.addEventListener("load", loaded));
  const page = /** @type {Document} */ (frame.contentDocument);
  page.head.appendChild(page.createElement("style")).textContent = extraStyle;
  page.querySelectorAll("details").forEach((fold) => fold.setAttribute("open", ""));
  await page.fonts.ready;
  return frame;
}

/** Leaves the result as JSON in the body. @param {Plan} plan */
// oxlint-disable-next-line no-unused-vars
async function auditAll({ pages, themes, widths, extraStyle }) {
  const total = { labels: 0, problems: /** @type {string[]} */ ([]) };
  for (const theme of themes) {
    localStorage.setItem("mdbook-theme", theme);
    for (const [address, width] of pages.flatMap((page) => widths.map((each) => /** @type {const} */ ([page, each])))) {
      const frame = await load(address, width, extraStyle);
      const page = /** @type {Document} */ (frame.contentDocument);
      const { labels, problems } = audit(page);
      if (!page.documentElement.classList.contains(theme)) problems.push("the theme was not applied");
      total.labels += labels;
      total.problems.push(...new Set(problems.map((problem) => `${address}, ${theme}, ${width}px: ${problem}`)));
      frame.remove();
    }
  }
  document.body.replaceChildren(Object.assign(document.createElement("pre"), { textContent: JSON.stringify(total) }));
}
