// The review screen: draws a sitting, and turns keys and clicks into its decisions.

import { isTouched, setCategory, stepThroughKeywords, tickAllOrNone } from "./card.js";
import { toggleDraft, toggleSuggestion } from "./draft.js";
import { focusNextRunnerUp, pickRunnerUp, toggleOrganisation } from "./guesses.js";
import { Sitting } from "./review_session.js";

const RENEW_MS = 60_000;
const LOOK_AGAIN_MS = 10_000; // while there is nothing to review
const ABSENT_MS = 20 * 60_000; // without a key or a click, after which the claims are left to run out
const KEYS_OFF = "review-keys-off";

const [root, stage, said, trouble, notice, offers, progress, help, keysOn] = [
  "review", "stage", "said", "trouble", "notice", "offers", "progress", "help", "keys-on",
].map((id) => document.getElementById(id));
const sitting = new Sitting(root.dataset.address, { draw, say, warn, fail, offer, accepted });
const commands = {
  undo: () => sitting.undo(),
  revisit: () => sitting.revisitSkipped(),
  dismiss: () => sitting.dismissNotice(),
  tick: () => tickAllOrNone(sitting.cards[0]),
  draft: () => say(toggleDraft(sitting.cards[0])),
  help: () => help.showModal(),
};
let shown = null;
let activeAt = Date.now();

function say(words) {
  said.textContent = said.title = words;
}

function warn(words) {
  trouble.textContent = words;
}

// A request that fails in the background must not cover what was said about a decision.
function fail(words) {
  trouble.textContent ||= words;
}

function offer(html) {
  offers.innerHTML = html; // drawn and escaped by the server
}

function accepted(path) {
  offers.querySelector(`[data-spread="${path}"]`)?.parentElement.remove();
}

function draw() {
  const [card] = sitting.cards;
  if (shown !== (card ?? sitting.emptyPage)) show(card);
  showNotice(card);
  stage.querySelector("[data-if-skipped]")?.toggleAttribute("hidden", !sitting.skipped.size);
  for (const button of root.querySelectorAll(".review-bar [role=group] button")) {
    const canDecide = card && (notice.hidden || button.dataset.verdict === "skip");
    button.setAttribute("aria-disabled", button.dataset.verdict ? !canDecide : !sitting.past.length);
  }
  if (sitting.waiting !== null) progress.textContent = `${sitting.waiting.toLocaleString("en-GB")} in the queue`;
  if (sitting.waiting && sitting.outlook) progress.textContent += `. ${sitting.outlook}`;
}

function showNotice(card) {
  const { words = "", isOpen = false } = sitting.notices.get(card) ?? {};
  notice.hidden = !words;
  const text = notice.querySelector("[role=alert]");
  if (text.textContent !== words) text.textContent = words;
  notice.querySelector("[data-if-open]").hidden = !isOpen;
  notice.querySelector("[data-if-lost]").hidden = isOpen;
  notice.querySelector("[data-verdict]").hidden = !words || isOpen || !isTouched(card);
}

function show(card) {
  shown = card ?? sitting.emptyPage;
  if (card) stage.replaceChildren(card);
  else stage.innerHTML = sitting.emptyPage; // drawn and escaped by the server
  scrollTo(0, 0);
  if (!card) return;
  // A screen reader reads out the card that takes the focus. A button in use keeps it, to be pressed again.
  card.tabIndex = -1;
  const wanted = card.querySelector("[aria-invalid]") ?? card;
  if (wanted !== card || !document.activeElement.closest(".review-bar [role=group]")) wanted.focus({ preventScroll: true });
  card.dispatchEvent(new Event("review:shown", { bubbles: true }));
}

function choose(button, asSecondary) {
  say(`Filed under ${setCategory(sitting.cards[0], button.dataset.category, asSecondary).join(", and ")}`);
}

function pressInField(event) {
  const staysOpen = event.target.name === "synopsis" || event.target.name === "authors";
  if (event.key === "Escape" || (event.key === "Enter" && !staysOpen)) {
    event.preventDefault();
    sitting.cards[0]?.focus({ preventScroll: true });
  }
}

function press(event) {
  // Layouts without Latin letters, and those that need Shift for digits, go by the key's position.
  const letter = /^[a-z?]$/i.test(event.key) ? event.key : event.key.length === 1 && event.code.match(/^Key(.)$/)?.[1];
  const key = (letter || "").toLowerCase();
  const digit = key ? "" : event.code.match(/^(?:Digit|Numpad)([1-9])$/)?.[1];
  const [card] = sitting.cards;
  const target = (digit || key) && root.querySelector(digit ? `[data-digit="${digit}"]` : `[data-key="${key}"]`);
  if (card && (key === "j" || key === "k")) stepThroughKeywords(card, key === "j" ? 1 : -1);
  if (card && key === "g") focusNextRunnerUp(card);
  if (!target || event.repeat || target.closest("[inert]")) return;
  event.preventDefault();
  if (digit) choose(target, event.shiftKey);
  else if (target.control) edit(target.control);
  else target.click();
}

function edit(field) {
  field.focus();
  field.setSelectionRange?.(field.value.length, field.value.length);
}

document.addEventListener("keydown", (event) => {
  activeAt = Date.now();
  if (help.open || event.isComposing || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "Enter" && !event.repeat) root.querySelector('[data-verdict="approve"]').click();
  } else if (event.target.matches("input:not([data-part]), select, textarea")) pressInField(event);
  else if (keysOn.checked) press(event);
});

root.addEventListener("click", (event) => {
  activeAt = Date.now();
  const button = event.target.closest("button");
  if (!button || event.detail > 1) return; // the second click of a double click would decide on the next card
  warn("");
  if (button.dataset.verdict) sitting.decide(button.dataset.verdict, button.dataset.keeper);
  else if (button.dataset.category) choose(button, event.shiftKey);
  else if (button.dataset.fills) pickRunnerUp(button.form, button);
  else if (button.dataset.suggests) toggleSuggestion(button.form, button);
  else if (button.closest(".organisations")) toggleOrganisation(button.form, button);
  else if (button.dataset.spread) sitting.spread(button.dataset.spread);
  else commands[button.dataset.do]?.();
});

keysOn.checked = !localStorage.getItem(KEYS_OFF);
keysOn.addEventListener("change", () => localStorage.setItem(KEYS_OFF, keysOn.checked ? "" : "yes"));

const isPresent = () => !document.hidden && Date.now() - activeAt < ABSENT_MS;
setInterval(() => isPresent() && sitting.renew(), RENEW_MS);
setInterval(() => !document.hidden && !sitting.cards.length && sitting.fill(), LOOK_AGAIN_MS);
document.addEventListener("visibilitychange", () => document.hidden || sitting.renew());
addEventListener("pagehide", () => sitting.leave());
addEventListener("beforeunload", (event) => {
  if (sitting.unsaved || sitting.cards.some((card) => "typed" in card.dataset)) event.preventDefault();
});
sitting.fill();
