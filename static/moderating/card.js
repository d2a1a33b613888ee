// What a card does by itself: its categories, and the keywords in its text.

export function parseCard(html, { typed = false } = {}) {
  const template = document.createElement("template");
  template.innerHTML = html; // drawn and escaped by the server
  const card = document.adoptNode(template.content.firstElementChild);
  if (typed) card.dataset.typed = "";
  card.addEventListener("submit", (event) => event.preventDefault());
  card.addEventListener("change", () => showCategories(card));
  card.addEventListener("input", (event) => {
    if (!event.target.matches("select")) card.dataset.typed = "";
  });
  showCategories(card);
  return card;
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

function showCategories(card) {
  const { primary_category: primary, secondary_category: secondary } = card.elements;
  for (const button of card.querySelectorAll("[data-category]")) {
    button.setAttribute("aria-pressed", button.dataset.category === primary.value);
    button.classList.toggle("secondary", button.dataset.category === secondary.value);
  }
}
