// One moderator's sitting: the cards in hand, and what can be undone.
// Requests go one at a time, in order, while the screen runs ahead of them.
// The card on show leaves or changes only when the moderator asks. Until then, news of it is a notice beside it.

import { claimedBy, isTouched, parseCard, watchedBy } from "./card.js";
import { NoReply, post, postOnLeaving } from "./review_server.js";

const CARDS_IN_HAND = 4; // the one on show, and those ready behind it
const MAX_SEEN = 2000; // as on the server
const MAX_UNDOS = 100;

export class Sitting {
  cards = []; // the first is on show
  past = []; // the steps that can be undone, the latest last
  skipped = new Set();
  notices = new WeakMap(); // by card: its words, and whether the resource is still this moderator's to decide
  unsaved = 0;
  waiting = null;
  outlook = ""; // a sentence on the good finds that remain
  emptyPage = ""; // what the server said when it last had no card
  #seen = [];
  #unanswered = new WeakMap(); // by card: the request to which no reply came
  #turning = 0; // meanwhile no key may decide on the card that is about to make way
  #line = Promise.resolve();

  constructor(address, screen) {
    Object.assign(this, { address, screen });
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

  // The next card shows at once, unless the server may refuse what was typed, or the decision may change that card.
  decide(verdict, keeper = "") {
    const [card, next] = this.cards;
    if (!card || card.inert || this.#turning) return;
    if (this.notices.has(card) && verdict !== "skip") return this.screen.warn("Nothing was decided. See the notice.");
    if (card.querySelector("[aria-busy]")) return this.screen.warn("The pin's place is still being looked up. Try again.");
    const fields = [...new FormData(card), ["verdict", verdict], ["keeper", keeper]];
    const step = { card, verdict };
    const changesNext = verdict === "exclude" || (next && claimedBy(card).some((id) => watchedBy(next).has(id)));
    const mustWait = "typed" in card.dataset || changesNext;
    if (mustWait) card.inert = true;
    else this.#leave(step);
    this.unsaved += 1;
    this.screen.draw();
    this.#inTurn(async () => {
      const reply = await this.#send(card, fields).catch((error) => ({ error }));
      this.unsaved -= 1;
      if (reply.status !== 200) return this.#refused(step, reply, mustWait);
      step.decision = reply.decision ?? "";
      if (verdict === "skip") this.skipped.add(card.dataset.id);
      try {
        await this.#checkCards();
      } finally {
        if (mustWait) this.#leave(step);
        this.screen.say(`${reply.message}: ${card.dataset.title}`);
        this.screen.offer(reply.offers);
      }
    });
    this.fill();
  }

  // Accept an offer to repeat a correction on a site's other finds.
  spread(path) {
    this.#turn(async () => {
      const reply = await this.#post(path, {});
      if (reply.correction) this.#remember({ correction: reply.correction });
      await this.#afterCorrecting(reply);
      this.screen.accepted(path);
    });
  }

  undo() {
    if (!this.past.length || this.cards[0]?.inert) return;
    const step = this.past.pop();
    this.#turn(async () => {
      this.screen.offer("");
      if (!step.correction && step.decision === undefined) return; // it was refused meanwhile
      const reply = await this.#askToUndo(step).catch((error) => {
        this.past.push(step);
        throw error;
      });
      await (step.correction ? this.#afterCorrecting(reply) : this.#afterUndoing(step, reply));
    });
  }

  // Show the card as it is now, or go on to the next if it is no longer this moderator's.
  dismissNotice() {
    const [card] = this.cards;
    if (!this.notices.has(card) || card.inert || this.#turning) return;
    this.#turn(() => (this.notices.get(card).isOpen ? this.#redraw(card) : this.#giveBack([card])));
  }

  revisitSkipped() {
    this.#forget([...this.skipped]);
    this.past = this.past.filter((step) => step.verdict !== "skip");
    this.skipped.clear();
    this.fill();
  }

  renew() {
    this.#inTurn(() => this.#checkCards());
    this.fill();
  }

  leave() {
    postOnLeaving(`${this.address}hold/`, { release: this.cards.flatMap(claimedBy).join(" ") });
  }

  // If no reply comes, the same request goes again with a mark, and the server says if it has it already.
  async #send(card, fields) {
    const request = JSON.stringify(fields);
    const isRepeat = this.#unanswered.get(card) === request;
    try {
      return await this.#post(`${card.dataset.id}/`, isRepeat ? [...fields, ["again", "yes"]] : fields);
    } catch (error) {
      if (isRepeat || !(error instanceof NoReply)) throw error;
      this.#unanswered.set(card, request);
      return this.#send(card, fields);
    }
  }

  #refused(step, reply, isOnShow) {
    const { card } = step;
    card.inert = false;
    this.past = this.past.filter((other) => other !== step);
    if (reply.status === 409 && (isOnShow || isTouched(card))) this.notices.set(card, { words: reply.message });
    const place = isOnShow ? this.cards.indexOf(card) : 1; // never in front of what is being read
    this.#drop(card);
    if (reply.status === 409 && !this.notices.has(card)) this.#forget([card.dataset.id]); // it may still wait
    else this.cards.splice(place, 0, reply.card ? parseCard(reply.card, { typed: true }) : card);
    const outcome = reply.error instanceof NoReply ? "may not have been saved" : "was not saved";
    const cause = reply.error?.message ?? reply.message ?? (isOnShow ? "See the note on it." : "It comes back next.");
    this.screen.warn(`Your decision on “${card.dataset.title}” ${outcome}. ${cause}`);
  }

  #askToUndo({ card, decision, correction }) {
    if (correction) return this.#post(`corrections/${correction}/remove/`, { undo: "yes" });
    // An undo takes back the edits too. They are sent along, so that nothing has to be typed again.
    return this.#post(`${card.dataset.id}/back/`, [["decision", decision], ...(decision ? new FormData(card) : [])]);
  }

  async #afterUndoing({ card }, reply) {
    if (reply.status !== 200) return this.screen.warn(`“${card.dataset.title}” stays as it is. ${reply.message}`);
    const back = parseCard(reply.card, { typed: isTouched(card) });
    const covered = this.cards.filter((other) => claimedBy(back).includes(other.dataset.id)); // parts that it shows
    this.cards = [back, ...this.cards.filter((other) => !covered.includes(other))];
    this.#forget(covered.map((other) => other.dataset.id).filter((id) => id !== card.dataset.id));
    this.skipped.delete(card.dataset.id);
    await this.#checkCards();
    this.screen.say(`${reply.message}: ${card.dataset.title}`);
  }

  // The moderator asked for this change, so the card on show takes it without a notice.
  async #afterCorrecting(reply) {
    await this.#checkCards();
    if (this.notices.get(this.cards[0])?.isOpen) await this.#redraw(this.cards[0]);
    this.screen.say(reply.message);
  }

  // Keep the claims alive, and find the cards that are out of date. Those that nobody has looked at are given back.
  async #checkCards() {
    const asked = this.cards.filter((card) => !card.inert);
    if (!asked.length) return;
    const watched = asked.flatMap((card) => [...watchedBy(card)]);
    const { held, news } = await this.#post("hold/", {
      hold: asked.flatMap(claimedBy).join(" "),
      watch: watched.map(([id]) => id).join(" "),
      standings: watched.map(([, standing]) => standing).join(" "),
    });
    const unseen = [];
    for (const card of asked.filter((card) => this.cards.includes(card) && !card.inert)) {
      const isOpen = held.includes(Number(card.dataset.id));
      const [words] = [...watchedBy(card).values()].flatMap((standing) => news[standing] ?? []);
      if (isOpen && !words) continue;
      if (card !== this.cards[0] && !isTouched(card)) unseen.push(card);
      else this.notices.set(card, { words: words ?? "Another moderator has taken this one.", isOpen });
    }
    if (unseen.length) await this.#giveBack(unseen);
  }

  async #redraw(card) {
    const sent = [...new FormData(card)];
    const reply = await this.#post(`${card.dataset.id}/back/`, sent);
    if (reply.status !== 200) return this.notices.set(card, { words: reply.message });
    const isInUse = card.querySelector(":is(input, select, textarea):focus") || `${sent}` !== `${[...new FormData(card)]}`;
    if (isInUse) return; // the moderator has gone on editing, so the notice stays
    this.cards[this.cards.indexOf(card)] = parseCard(reply.card, { typed: isTouched(card) });
  }

  async #giveBack(cards) {
    for (const card of cards) this.#drop(card);
    this.#forget(cards.map((card) => card.dataset.id));
    this.emptyPage = "";
    await this.#post("hold/", { release: cards.flatMap(claimedBy).join(" ") });
  }

  #leave(step) {
    step.card.inert = false;
    this.#drop(step.card);
    this.#remember(step);
    this.emptyPage = ""; // it counted this card
  }

  #remember(step) {
    this.past = [...this.past.slice(1 - MAX_UNDOS), step];
  }

  #drop(card) {
    this.cards = this.cards.filter((other) => other !== card);
  }

  #forget(ids) {
    this.#seen = this.#seen.filter((id) => !ids.includes(id));
  }

  #turn(task) {
    this.#turning += 1;
    this.#inTurn(() => task().finally(() => (this.#turning -= 1)));
    this.fill();
  }

  #inTurn(task) {
    this.#line = this.#line
      .then(task)
      .catch((error) => this.screen.fail(error.message))
      .then(() => this.screen.draw());
    return this.#line;
  }

  async #post(path, fields) {
    const reply = await post(this.address + path, fields);
    this.waiting = reply.waiting ?? this.waiting;
    this.outlook = reply.outlook ?? this.outlook;
    return reply;
  }
}
