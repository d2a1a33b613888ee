// What a card does by itself: its categories, its parts, and the keywords in its text.

import { showDraft } from "./draft.js";
import { showGuesses } from "./guesses.js";

export function parseCard(html, { typed = false } = {}) {
  const template = document.createElement("template");
  template.innerHTML = html; // drawn and escaped by the server
  const card = document.adoptNode(template.content.firstElementChild);
  if (typed) card.dataset.typed = "";
  card.addEventListener("submit", (event) => event.preventDefault());
  card.addEventListener("change", () => showCategories(card));
  card.addEventListener("input", (event) => {
    card.dataset[event.target.matches("select, [data-part]") ? "chosen" : "typed"] = "";
    showGuesses(card);
    showDraft(card);
  });
  showCategories(card);
  showGuesses(card);
  return card;
}

export function isTouched(card) {
  return "typed" in card.dataset || "chosen" in card.dataset;
}

// The ids of its resource and of the parts that it shows.
export function claimedBy(card) {
  return [card.dataset.id, ...partsOf(card).map((box) => box.dataset.part)];
}

// How each resource on it stood when it was drawn, by id. Possible duplicates are among them.
export function watchedBy(card) {
  return new Map(card.dataset.watched.split(" ").map((each) => each.split(":")));
}

export function tickAllOrNone(card) {
  const checked = partsOf(card).some((box) => !box.checked);
  for (const box of partsOf(card)) box.checked = checked;
  card.dataset.chosen = "";
}

// Choosing the secondary category as the primary swaps the two. Choosing the secondary again clears it.
export function setCategory(card, id, asSecondary) {
  const { primary_category: primary, secondary_category: secondary } = card.elements;
  if (!asSecondary || !primary.value) {
    if (secondary.value === id) secondary.value = primary.value;
    primary.value = id;
  } else if (primary.value !== id) {
    secondary.value = secondary.value === id ? "" : id;
  }
  card.dataset.chosen = "";
  showCategories(card);
  return [primary, secondary].filter((box) => box.value).map((box) => box.selectedOptions[0].text);
}

export function stepThroughKeywords(card, step) {
  const marks = [...card.querySelectorAll(".review-text mark")];
  const at = marks.findIndex((mark) => mark.matches(".current"));
  const next = marks.at((Math.max(at, step < 0 ? 0 : -1) + step) % marks.length);
  marks[at]?.classList.remove("current");
  next?.classList.add("current");
  next?.scrollIntoView({ block: "center" });
}

function partsOf(card) {
  return [...card.querySelectorAll("[data-part]")];
}

function showCategories(card) {
  const { primary_category: primary, secondary_category: secondary } = card.elements;
  for (const button of card.querySelectorAll("[data-category]")) {
    button.setAttribute("aria-pressed", button.dataset.category === primary.value);
    button.classList.toggle("secondary", button.dataset.category === secondary.value);
  }
  showDraft(card);
}
