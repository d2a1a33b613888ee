// One moderator's sitting: the cards in hand, what can be undone, and the talk with the server.
// Requests go one at a time, in order, while the screen runs ahead of them.

import { parseCard } from "./card.js";

const CARDS_IN_HAND = 4; // the one on show, and those ready behind it
const MAX_SEEN = 2000; // as on the server
const MAX_UNDOS = 100;
const TIMEOUT_MS = 30_000;

export class Sitting {
  cards = []; // the first is on show
  past = []; // what has left the screen, the latest last
  skipped = new Set();
  unsaved = 0;
  waiting = null;
  emptyPage = ""; // what the server said when it last had no card
  #seen = [];
  #undoing = 0; // meanwhile no key may decide on the card that is about to make way
  #line = Promise.resolve();

  constructor(address, token, screen) {
    Object.assign(this, { address, token, screen });
  }

  // Take cards until the hand is full, one request at a time, so that a decision never waits behind several.
  fill() {
    return this.#inTurn(async () => {
      if (this.cards.length >= CARDS_IN_HAND) return;
      if (this.#seen.length >= MAX_SEEN) this.#seen = this.#seen.slice(-MAX_SEEN / 2);
      const reply = await this.#post("next/", { seen: this.#seen.join(" ") });
      this.emptyPage = reply.empty ?? "";
      if (reply.card) {
        this.cards.push(parseCard(reply.card));
        this.#seen.push(this.cards.at(-1).dataset.id);
        this.fill();
      }
    });
  }

  // The next card shows at once, unless something was typed, which the server may refuse.
  decide(verdict, keeper = "") {
    const [card] = this.cards;
    if (!card || card.inert || this.#undoing) return;
    if (card.querySelector("[aria-busy]")) return this.screen.warn("The pin's place is still being looked up. Try again.");
    const fields = [...new FormData(card), ["verdict", verdict], ["keeper", keeper]];
    const step = { card, verdict };
    const mustWait = "typed" in card.dataset || verdict === "exclude";
    const leave = () => {
      this.#drop(card);
      this.past = [...this.past.slice(1 - MAX_UNDOS), step];
    };
    if (mustWait) card.inert = true;
    else leave();
    this.unsaved += 1;
    this.screen.draw();
    this.#inTurn(async () => {
      const reply = await this.#post(`${card.dataset.id}/`, fields).catch((error) => ({ error }));
      this.unsaved -= 1;
      card.inert = false;
      if (reply.status !== 200) return this.#refused(step, reply, mustWait);
      if (mustWait) leave();
      step.decision = reply.decision ?? "";
      if (verdict === "skip") this.skipped.add(card.dataset.id);
      this.screen.say(`${reply.message}: ${card.dataset.title}`);
      if (verdict === "exclude") await this.#giveBack([...this.cards]); // they may be from that site
    });
    this.fill();
  }

  undo() {
    if (!this.past.length || this.cards[0]?.inert) return;
    const step = this.past.pop();
    this.#undoing += 1;
    this.#inTurn(async () => {
      try {
        if (step.decision !== undefined) await this.#goBack(step); // or else it was refused meanwhile
      } catch (error) {
        this.past.push(step);
        throw error;
      } finally {
        this.#undoing -= 1;
      }
    });
  }

  revisitSkipped() {
    this.#forget([...this.skipped]);
    this.past = this.past.filter((step) => step.verdict !== "skip");
    this.skipped.clear();
    this.fill();
  }

  // Keep the claims alive, and let go of whatever another moderator has taken since they ran out.
  renew() {
    this.#inTurn(async () => {
      const cards = [...this.cards];
      const { held } = await this.#post("hold/", { hold: idsOf(cards).join(" ") });
      for (const card of cards.filter((card) => !held.includes(Number(card.dataset.id)))) {
        if (card === this.cards[0]) this.screen.warn(`Someone else has taken “${card.dataset.title}”.`);
        this.#drop(card);
      }
    });
    this.fill();
  }

  leave() {
    const release = idsOf(this.cards).join(" ");
    navigator.sendBeacon(`${this.address}hold/`, new URLSearchParams({ release, csrfmiddlewaretoken: this.token }));
  }

  async #goBack({ card, decision }) {
    const reply = await this.#post(`${card.dataset.id}/back/`, { decision });
    if (reply.status !== 200) return this.screen.warn(`“${card.dataset.title}” stays as it is. ${reply.message}`);
    // An undo takes back the edits too. The old card still holds them, so nothing has to be typed again.
    card.elements.version.value = reply.version;
    this.cards.unshift(decision ? card : parseCard(reply.card));
    this.skipped.delete(card.dataset.id);
    this.screen.say(`Undone: ${card.dataset.title}`);
  }

  #refused(step, reply, isOnShow) {
    const { card } = step;
    this.past = this.past.filter((other) => other !== step);
    const place = isOnShow ? this.cards.indexOf(card) : 1; // never in front of what is being read
    this.#drop(card);
    if (reply.status !== 409) this.cards.splice(place, 0, reply.card ? parseCard(reply.card, { typed: true }) : card);
    const cause = reply.error?.message ?? reply.message ?? (isOnShow ? "See the note on it." : "It comes back next.");
    this.screen.warn(`Your decision on “${card.dataset.title}” was not saved. ${cause}`);
  }

  async #giveBack(cards) {
    cards.forEach((card) => this.#drop(card));
    this.#forget(idsOf(cards));
    await this.#post("hold/", { release: idsOf(cards).join(" ") });
  }

  #drop(card) {
    this.cards = this.cards.filter((other) => other !== card);
  }

  #forget(ids) {
    this.#seen = this.#seen.filter((id) => !ids.includes(id));
  }

  #inTurn(task) {
    this.#line = this.#line
      .then(task)
      .catch((error) => this.screen.warn(error.message))
      .then(() => this.screen.draw());
    return this.#line;
  }

  async #post(path, fields) {
    const response = await fetch(this.address + path, {
      method: "POST",
      headers: { "X-CSRFToken": this.token },
      body: new URLSearchParams(fields),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => {
      throw new Error("The server did not answer. Check your connection, and try again.");
    });
    if (response.redirected || response.status === 403) throw new Error("You have been logged out. Reload the page.");
    if (response.status === 503) throw new Error("The site's database is down or full. Try again in a few minutes.");
    if (![200, 409, 422].includes(response.status)) throw new Error(`The server failed (error ${response.status}).`);
    const reply = await response.json();
    this.waiting = reply.waiting ?? this.waiting;
    return { ...reply, status: response.status };
  }
}

function idsOf(cards) {
  return cards.map((card) => card.dataset.id);
}
