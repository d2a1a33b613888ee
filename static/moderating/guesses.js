// The buttons under a card's fields: a guess's runners-up, and which authors are organisations.

const MAX_AUTHOR_BUTTONS = 12; // a resource's own page takes any number
const NAME = /\s*(?:"((?:[^"]|"")*)" *(?:[;\n]|$)|([^;\n]*)[;\n]?)/g; // as catalog/exchange/cells.py

// Choosing it again puts the guess back.
export function pickRunnerUp(card, button) {
  const field = card.elements[button.dataset.fills];
  write(field, field.value === button.value ? firstValue(card, field.name) : button.value);
}

export function toggleOrganisation(card, button) {
  const chosen = new Set(split(card.elements.corporate_authors.value));
  if (!chosen.delete(button.value)) chosen.add(button.value);
  write(card.elements.corporate_authors, joined([...chosen]));
}

export function focusNextRunnerUp(card) {
  const buttons = [...card.querySelectorAll("[data-fills]")];
  buttons[(buttons.indexOf(document.activeElement) + 1) % buttons.length]?.focus();
}

export function showGuesses(card) {
  for (const guess of card.querySelectorAll(".guess")) {
    const field = guess.querySelector("[name]");
    guess.classList.toggle("settled", field.value !== firstValue(card, field.name));
  }
  for (const button of card.querySelectorAll("[data-fills]")) {
    button.setAttribute("aria-pressed", button.value === card.elements[button.dataset.fills].value);
  }
  showOrganisations(card);
}

function showOrganisations(card) {
  const group = card.querySelector(".organisations");
  if (!group) return;
  const { authors, corporate_authors: field } = card.elements;
  const names = [...new Set(split(authors.value))];
  const chosen = names.filter((name) => split(field.value).includes(name));
  if (field.value !== firstValue(card, field.name)) field.value = joined(chosen);
  const buttons = [...group.querySelectorAll("button")];
  const wanted = names.slice(0, MAX_AUTHOR_BUTTONS);
  buttons.slice(wanted.length).forEach((button) => button.remove());
  wanted.forEach((name, at) => {
    const button = buttons[at] ?? group.appendChild(document.createElement("button"));
    Object.assign(button, { type: "button", value: name, textContent: name, ariaPressed: chosen.includes(name) });
  });
  group.hidden = !names.length;
}

function firstValue(card, name) {
  return card.elements[`initial-${name}`].value;
}

function write(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function split(text) {
  const names = [...text.matchAll(NAME)].map(([, quoted, bare]) => quoted?.replaceAll('""', '"') ?? bare);
  return names.map((name) => name.replace(/\s+/g, " ").trim()).filter(Boolean);
}

function joined(names) {
  return names.map((name) => (/;|^"/.test(name) ? `"${name.replaceAll('"', '""')}"` : name)).join("; ");
}
