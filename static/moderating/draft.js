// A language model's draft. Accepting it fills the card's boxes, and saves nothing until the moderator decides.

// It leaves what the moderator has typed. With nothing left to accept, it takes the draft out again.
export function toggleDraft(card) {
  const open = suggestions(card).filter((button) => isUntouched(card, button));
  const taken = suggestions(card).filter((button) => isTaken(card, button));
  for (const button of open.length ? open : taken) toggleSuggestion(card, button);
  if (open.length) return "The draft is in the boxes. Check it, then decide";
  return taken.length ? "The draft is taken out again" : "Your own changes are kept";
}

export function toggleSuggestion(card, button) {
  const wasTaken = isTaken(card, button);
  const boxes = boxesOf(card, button);
  for (const { box, value, first } of boxes) box.value = wasTaken ? first : value;
  for (const { box } of boxes) {
    box.closest("details")?.setAttribute("open", "");
    for (const name of ["input", "change"]) box.dispatchEvent(new Event(name, { bubbles: true }));
  }
}

export function showDraft(card) {
  for (const button of suggestions(card)) {
    button.ariaPressed = isTaken(card, button);
    boxesOf(card, button)[0].box.classList.toggle("drafted", isTaken(card, button));
  }
  const all = card.querySelector('[data-do="draft"]');
  if (all) all.ariaPressed = suggestions(card).every((button) => isTaken(card, button));
}

function suggestions(card) {
  return [...card.querySelectorAll("[data-suggests]")];
}

// The first is the one that the button names. Any other only goes with it.
function boxesOf(card, button) {
  return Object.entries(JSON.parse(button.dataset.suggests)).map(([name, value]) => (
    { box: card.elements[name], value, first: card.elements[`initial-${name}`].value }
  ));
}

function isTaken(card, button) {
  const [{ box, value }] = boxesOf(card, button);
  return box.value === value;
}

function isUntouched(card, button) {
  return !isTaken(card, button) && boxesOf(card, button).every(({ box, first }) => box.value === first);
}
