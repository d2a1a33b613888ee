// A moderator's pin. It follows the name in its form's Place field, and writes to the other place fields.
// They are saved like any other edit.

import { createMap, fetchOk, pinIcon } from "./base.js";

const PARTS = ["name", "region", "country", "lat", "lon"];
const SAME_SPOT_METRES = 3000; // a pin that is only nudged keeps its name
const SAME_TOWN_METRES = 25_000;
const TYPING_PAUSE_MS = 400;
const STEP_PX = 10;
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Placing {
  #asked = 0;
  #reply;
  #pause;
  #isWriting = false;
  #typedOver = null; // where the pin was before a name was typed, until the typing is over

  constructor(root) {
    this.root = root;
    this.form = root.closest("form");
    this.form.elements.place_name?.closest(".form-row")?.after(root); // on a resource's own page
    Object.assign(this, createMap(root.querySelector(".map")));
    const canEdit = !!(root.querySelector(".finder") && this.form.elements.place_name);
    this.pin = L.marker([0, 0], { icon: pinIcon(), draggable: canEdit, keyboard: canEdit, autoPan: true, title: "The pin. Arrow keys move it." });
    if (!canEdit) {
      this.#show(JSON.parse(root.dataset.point));
      return;
    }
    this.fields = Object.fromEntries(PARTS.map((part) => [part, this.form.elements[`place_${part}`]]));
    Object.assign(this.fields.name, { placeholder: "Type a place, or drag the pin", autocomplete: "off" });
    this.naming = { point: this.#point, isRough: "rough" in root.dataset }; // what the present name was given to
    this.#show(this.#point);
    this.#listen();
  }

  get #point() {
    const [lat, lon] = [this.fields.lat.valueAsNumber, this.fields.lon.valueAsNumber];
    return Math.abs(lat) <= 90 && Math.abs(lon) <= 180 ? [lat, lon] : [];
  }

  #listen() {
    const { root, fields, map, pin } = this;
    map.on("click", ({ latlng }) => this.#move(latlng));
    map.doubleClickZoom.disable();
    pin.on("dragend", () => this.#move(pin.getLatLng()));
    pin.on("keydown", ({ originalEvent: event }) => {
      if (!STEPS[event.key]) return;
      L.DomEvent.stop(event);
      const next = map.unproject(map.project(pin.getLatLng()).add(L.point(STEPS[event.key]).multiplyBy(STEP_PX)));
      map.panInside(next, { padding: [32, 32] });
      this.#move(next);
    });
    for (const field of [fields.lat, fields.lon]) {
      field.addEventListener("change", () => {
        this.#show(this.#point);
        if (this.#point.length) this.#move(L.latLng(this.#point));
      });
    }
    fields.name.addEventListener("input", () => this.#isWriting || this.#noteTyping());
    fields.name.addEventListener("change", () => this.#settle());
    fields.name.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
      if (!this.form.closest("#review")) event.preventDefault(); // there Enter leaves the field; here it would save
      this.#settle();
    });
    // The review screen's P key is for a new name, so the old one is typed over.
    fields.name.addEventListener("focus", () => queueMicrotask(() => fields.name.select()));
    // A press on an offer must not take the focus from the name, or the offers would be drawn anew under the pointer.
    root.querySelector(".namesakes").addEventListener("mousedown", (event) => event.preventDefault());
    root.querySelector("[data-pin=remove]").addEventListener("click", () => this.#choose({}));
  }

  #show(point) {
    if (!point.length) return this.pin.remove();
    this.map.setView(point, this.comfortableZoom, { animate: false });
    this.pin.setLatLng(point).addTo(this.map);
  }

  async #move(latlng) {
    if (this.#typedOver) this.naming = { isTyped: true };
    this.#typedOver = null;
    const [lat, lon] = [Math.max(-90, Math.min(90, latlng.lat)), latlng.wrap().lng].map((part) => Number(part.toFixed(5)));
    this.pin.setLatLng([lat, lon]).addTo(this.map);
    this.#write({ lat, lon });
    const [place] = (await this.#ask({ lat, lon })) ?? [];
    if (!place) return;
    const keepsName = this.#nameHoldsAt(place);
    this.#write({ region: place.region, country: place.country, ...(keepsName || { name: place.name }) });
    if (!keepsName) this.naming = {};
    this.#say(`The pin is at ${place.label}.`);
  }

  /** A name stays if it was typed, if the pin is still by it, or if it is a village's that had only its region's point. */
  #nameHoldsAt(place) {
    const { point = [], isRough, isTyped } = this.naming;
    const { name, region } = this.fields;
    if (!name.value || isTyped) return !!name.value;
    if (isRough) return region.value === place.region && name.value !== region.value;
    return point.length > 0 && this.map.distance(point, [place.lat, place.lon]) < SAME_SPOT_METRES;
  }

  /** Whether the pin has yet to follow what was typed or dragged. */
  get isBehind() {
    return !!(this.#typedOver || this.root.ariaBusy);
  }

  /** False if the server failed, which the moderator should see before deciding. */
  async catchUp() {
    this.#say("Looking up the place, to save it with your decision…");
    if (this.#typedOver) await this.#settle();
    while (this.root.ariaBusy) await this.#reply;
    return !this.isBehind && (await this.#reply) !== null;
  }

  #noteTyping() {
    this.#typedOver ??= Object.fromEntries(PARTS.slice(1).map((part) => [part, this.fields[part].value]));
    this.#asked += 1;
    this.root.ariaBusy = null;
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#follow(), TYPING_PAUSE_MS);
  }

  /** The typing is over, so the name takes the gazetteer's spelling. */
  async #settle() {
    clearTimeout(this.#pause);
    const name = this.#typedOver && (await this.#follow());
    if (typeof name !== "string") return;
    this.#typedOver = null;
    this.#write({ name });
  }

  /** Move the pin to the typed name, and return that as it should be kept. One that nobody knows only renames it. */
  async #follow() {
    const [name, before] = [this.fields.name.value.trim(), this.#typedOver];
    if (!before) return;
    const places = name ? await this.#ask({ name }) : [];
    if (!places) return;
    const from = before.lat && before.lon && [Number(before.lat), Number(before.lon)];
    const isClose = (place) => from && place.lat !== null && this.map.distance(from, [place.lat, place.lon]) < SAME_TOWN_METRES;
    const place = places.find(isClose) ?? places[0];
    const staysPut = !place || (place.is_within && isClose(place)); // "Bergen harbour" is no better placed by Bergen
    this.#put(name ? (staysPut ? before : place) : {});
    this.naming = { point: this.#point, isTyped: !!name && (!place || !!place.is_within) };
    const rename = ["Only rename it", () => {
      this.#choose({ ...before, name, label: [name, before.region].filter(Boolean).join(", ") });
      this.naming = { isTyped: true };
    }];
    const unknown = `No place called “${name}” is known, so ${from ? "the pin stays where it was" : "it has no pin"}. Add its region, or click the map.`;
    if (place) this.#announce(place, places, from && !staysPut ? [rename] : []);
    else this.#say(name ? unknown : "It has no place now.");
    return place?.name ?? name;
  }

  #choose(place, namesakes = []) {
    this.#asked += 1;
    this.#typedOver = this.root.ariaBusy = null;
    this.#write({ name: place.name ?? "" });
    this.#put(place);
    this.naming = { point: this.#point };
    this.#announce(place, namesakes);
  }

  #put(place) {
    this.#write(Object.fromEntries(PARTS.slice(1).map((part) => [part, place[part] ?? ""])));
    this.#show(this.#point);
  }

  #announce(place, namesakes, moreOffers = []) {
    const tooWide = `${place.label} is too wide for a pin. Click the map to add one.`;
    const news = this.#point.length ? `The pin is at ${place.label}.` : place.label ? tooWide : "It has no place now.";
    const others = namesakes.filter((other) => other !== place).map((other) => [other.label, () => {
      this.#choose(other, namesakes);
      this.pin.getElement()?.focus({ preventScroll: true });
    }]);
    this.#say(others.length ? `${news} Or did you mean:` : news, [...others, ...moreOffers]);
  }

  /** The places that the server names. Nothing, if it fails or something else has been asked since. */
  async #ask(question) {
    const turn = ++this.#asked;
    this.root.ariaBusy = "true";
    this.#reply = fetchOk(`${this.root.dataset.places}?${new URLSearchParams(question)}`).then((r) => r.json()).catch(() => null);
    const reply = await this.#reply;
    if (turn !== this.#asked) return null;
    this.root.ariaBusy = null;
    if (reply) return reply.places;
    this.#typedOver = null;
    this.#say("The server did not answer, so check the name, region and country yourself.");
  }

  #write(values) {
    this.#isWriting = true;
    for (const [part, value] of Object.entries(values)) {
      this.fields[part].value = value;
      this.fields[part].dispatchEvent(new Event("input", { bubbles: true }));
    }
    this.#isWriting = false;
  }

  #say(words, offers = []) {
    this.root.querySelector("[role=status]").textContent = words;
    const buttons = offers.map(([textContent, onclick]) => Object.assign(document.createElement("button"), { type: "button", textContent, onclick }));
    this.root.querySelector(".namesakes").replaceChildren(...buttons);
  }
}

// The map of a card that has left the screen is freed, and is drawn afresh if the card comes back.
const placings = new Map();

function start() {
  for (const [root, placing] of placings) {
    if (root.isConnected) continue;
    placing.map.remove();
    placings.delete(root);
    root.replaceWith(placing.blank);
  }
  for (const root of document.querySelectorAll(".placing")) {
    if (placings.has(root)) continue;
    const blank = root.cloneNode(true);
    placings.set(root, Object.assign(new Placing(root), { blank }));
  }
}

// A decision waits for the pin, so that a place that was only just typed is saved with it.
let isWaiting = false;

async function decideOncePlaced(event) {
  const button = event.target.closest("[data-verdict], [type=submit], button[name=verdict]");
  const placing = button && [...placings.values()].find((each) => each.isBehind);
  if (!placing) return;
  event.preventDefault();
  event.stopPropagation();
  if (isWaiting) return;
  isWaiting = true;
  const isPlaced = await placing.catchUp();
  isWaiting = false;
  if (isPlaced && placing.root.isConnected) button.click();
}

document.addEventListener("click", decideOncePlaced, { capture: true });
document.addEventListener("review:shown", start);
start();
