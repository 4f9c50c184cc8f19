// Gives the code in a new result the buttons that mdBook's own script gives to code when the page loads.

/**
 * @param {string} title
 * @param {string} className
 * @returns {HTMLButtonElement}
 */
function makeButton(title, className) {
  return Object.assign(document.createElement("button"), { title, ariaLabel: title, className });
}

/**
 * mdBook listens for clicks on every button of this class, and copies the code of the `pre` around it.
 * @returns {HTMLButtonElement}
 */
function copyButton() {
  const button = makeButton("Copy to clipboard", "clip-button");
  const tooltip = Object.assign(document.createElement("i"), { className: "tooltiptext" });
  button.append(tooltip);
  button.addEventListener("mouseout", () => {
    tooltip.textContent = "";
    button.classList.remove("tooltipped");
  });
  return button;
}

/**
 * @param {Element} code
 * @returns {HTMLButtonElement}
 */
function eyeButton(code) {
  const button = makeButton("", "");
  const toggle = () => {
    const isHiding = code.classList.toggle("hide-boring");
    const icon = isHiding ? "fa-eye" : "fa-eye-slash";
    // mdBook 0.5 has a template for each icon, and mdBook 0.4 has a class.
    const template = document.querySelector(`template#${icon}`);
    button.innerHTML = template?.innerHTML ?? "";
    button.className = template ? "" : `fa ${icon}`;
    button.title = isHiding ? "Show hidden lines" : "Hide lines";
    button.ariaLabel = button.title;
  };
  toggle();
  button.addEventListener("click", toggle);
  return button;
}

/** @param {Element} code A `code` element in a `pre`. */
export function addCodeButtons(code) {
  const buttons = Object.assign(document.createElement("div"), { className: "buttons" });
  // An author can turn the copy buttons off in book.toml.
  if (/** @type {any} */ (self).playground_copyable) {
    buttons.append(copyButton());
  }
  if (code.querySelector(".boring")) {
    buttons.append(eyeButton(code));
  }
  code.before(buttons);
}
