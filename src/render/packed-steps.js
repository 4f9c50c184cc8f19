// Unpacks the parts of a large stepper when they are first needed. `stepper.rs` says which parts it packs.

import { unpack } from "./packing.js";

/**
 * The markup inside each unpacked picture. Only the current picture has its shapes in the page, because hundreds of
 * large pictures would make the browser slow. An empty picture still takes up its space.
 * @type {WeakMap<Element, string>}
 */
const shapesOfPictures = new WeakMap();

/**
 * Removes the packed markup from `element` and returns it unpacked. It is empty if there is none.
 * @param {Element} element
 * @returns {string}
 */
function takePacked(element) {
  const packed = element.getAttribute("data-packed");
  element.removeAttribute("data-packed");
  return packed ? unpack(packed) : "";
}

/**
 * Adds the steps after the first to a stepper that has them packed.
 * @param {Element} stepper
 */
export function unpackSteps(stepper) {
  const markup = takePacked(stepper);
  if (!markup) {
    return;
  }
  const [start, ...pictures] = markup.split("<svg ");
  const shapes = pictures.map((picture) => picture.slice(picture.indexOf(">") + 1, picture.indexOf("</svg>")));
  const emptied = pictures.map(
    (picture) => picture.slice(0, picture.indexOf(">") + 1) + picture.slice(picture.indexOf("</svg>")),
  );
  const holder = document.createElement("div");
  holder.innerHTML = [start, ...emptied].join("<svg ");
  holder.querySelectorAll("svg").forEach((picture, at) => shapesOfPictures.set(picture, shapes[at]));
  const places = stepper.querySelectorAll(".sg-pile, .sg-printed samp");
  places.forEach((place, at) => place.append(...holder.children[at].childNodes));
}

/**
 * Gives the current step's picture its shapes if it was packed, and empties the other pictures that were.
 * @param {Element} stepper
 */
export function drawUnpackedPicture(stepper) {
  for (const picture of stepper.querySelectorAll(".sg-pictures svg")) {
    const shapes = shapesOfPictures.get(picture);
    if (shapes !== undefined) {
      picture.innerHTML = picture.closest(".sg-now") ? shapes : "";
    }
  }
}

/** Puts the pictures in place of the text diagrams that stand in for large steppers. */
export function unpackForPrint() {
  for (const still of document.querySelectorAll(".sg-still[data-packed]")) {
    still.innerHTML = takePacked(still);
  }
}
