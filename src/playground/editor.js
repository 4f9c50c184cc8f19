// The editor is a plain text area over a coloured copy of its text, so undo, input methods and phones work as usual.

/** Shows `text` in `code`, coloured by the highlighter that mdBook ships. @param {Element} code @param {string} text */
function highlight(code, text) {
  const { hljs } = /** @type {any} */ (self);
  code.classList.add("hljs");
  if (hljs?.getLanguage("go") && text.length < 30000) code.innerHTML = hljs.highlight("go", text, true).value;
  else code.textContent = text;
}

/** @param {HTMLTextAreaElement} area @returns {{ paint: () => void, mark: (range: [number, number] | null) => void }} */
// oxlint-disable-next-line no-unused-vars
function editor(area) {
  const [colours, marks] = [.../** @type {Element} */ (area.parentElement).children];
  let isLeaving = false;
  /** Types `text` at the selection. Unlike an assignment to the area's value, this can be undone. @param {string} text */
  const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);

  /** @param {(line: string) => string} change */
  function changeLines(change) {
    const { value, selectionStart, selectionEnd } = area;
    const start = value.slice(0, selectionStart).lastIndexOf("\n") + 1;
    const last = Math.max(selectionStart, selectionEnd - 1);
    const end = last + `${value}\n`.slice(last).indexOf("\n");
    const changed = value.slice(start, end).split("\n").map(change).join("\n");
    if (changed === value.slice(start, end)) return;
    area.setSelectionRange(start, end);
    type(changed);
    const caret = Math.max(start, selectionStart + start + changed.length - end);
    if (selectionStart < selectionEnd) area.setSelectionRange(start, start + changed.length);
    else area.setSelectionRange(caret, caret);
  }
  /** @param {string} line */
  const outdent = (line) => line.replace(/^(\t| {1,4})/, "");
  const lineSoFar = () => area.value.slice(0, area.selectionStart).split("\n").at(-1) ?? "";

  area.addEventListener("keydown", (event) => {
    if (event.isComposing || event.key === "Shift") return;
    const mayLeave = isLeaving;
    isLeaving = event.key === "Escape";
    if (event.key !== "Tab" || mayLeave || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (event.shiftKey) changeLines(outdent);
    else if (area.selectionStart < area.selectionEnd) changeLines((line) => `\t${line}`);
    else type("\t");
  });
  // A phone's keyboard does not report which key was pressed, so this looks at the input itself.
  area.addEventListener("beforeinput", (event) => {
    const line = lineSoFar();
    if (event.isComposing) return;
    if (event.inputType === "insertLineBreak") {
      event.preventDefault();
      type(`\n${/^\s*/.exec(line)}${/[{(:]\s*$/.test(line) ? "\t" : ""}`);
    } else if (event.inputType === "insertText" && event.data === "}" && /^\t+$/.test(line)) {
      area.selectionStart -= 1;
    }
  });
  return {
    paint() {
      highlight(colours.children[0], `${area.value}\n`);
      marks.textContent = "";
    },
    mark(range) {
      marks.textContent = "";
      if (!range) return;
      // An error about missing text has an empty range, so the mark goes on the character before it.
      const start = range[0] < range[1] && area.value[range[0]] !== "\n" ? range[0] : Math.max(0, area.value.slice(0, range[0]).trimEnd().length - 1);
      marks.append(area.value.slice(0, start), Object.assign(document.createElement("mark"), { textContent: area.value.slice(start, Math.max(range[1], start + 1)) }));
    },
  };
}
