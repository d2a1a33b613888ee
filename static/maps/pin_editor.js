// A moderator's pin. It writes to the place fields of its form, which are saved like any other edit.

import { createMap, fetchOk, pinIcon } from "./base.js";

const PARTS = ["name", "region", "country", "lat", "lon"];
const SAME_SPOT_METRES = 3000; // a pin that is only nudged keeps its name
const STEP_PX = 10;
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Placing {
  #asked = 0;

  constructor(root) {
    this.root = root;
    this.form = root.closest("form");
    Object.assign(this, createMap(root.querySelector(".map")));
    this.finder = root.querySelector("input");
    this.pin = L.marker([0, 0], { icon: pinIcon(), draggable: !!this.finder, keyboard: !!this.finder, autoPan: true, title: "The pin. Arrow keys move it." });
    if (!this.finder) {
      this.#show(JSON.parse(root.dataset.point));
      return;
    }
    this.fields = Object.fromEntries(PARTS.map((part) => [part, this.form.elements[`place_${part}`]]));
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
    fields.name.addEventListener("change", () => (this.naming = { isTyped: !!fields.name.value }));
    this.finder.addEventListener("input", (event) => event.stopPropagation()); // it is no edit
    this.finder.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
      L.DomEvent.stop(event);
      this.#find();
    });
    root.querySelector("[data-pin=find]").addEventListener("click", () => this.#find());
    root.querySelector("[data-pin=remove]").addEventListener("click", () => this.#choose({}));
    this.form.addEventListener("submit", (event) => root.ariaBusy && event.preventDefault());
  }

  #show(point) {
    if (!point.length) return this.pin.remove();
    this.map.setView(point, this.comfortableZoom, { animate: false });
    this.pin.setLatLng(point).addTo(this.map);
  }

  async #move(latlng) {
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

  async #find() {
    const name = this.finder.value.trim();
    const places = name && (await this.#ask({ name }));
    if (!places) return;
    if (places.length) this.#choose(places[0], places);
    else this.#say(`No place called “${name}” is known. Try a town nearby, and drag the pin from there.`);
    this.root.scrollIntoView({ block: "nearest" });
  }

  #choose(place, namesakes = []) {
    this.#asked += 1;
    this.root.ariaBusy = null;
    this.#write(Object.fromEntries(PARTS.map((part) => [part, place[part] ?? ""])));
    this.naming = { point: this.#point };
    this.#show(this.#point);
    const tooWide = `${place.label} is too wide for a pin. Click the map to add one.`;
    const news = this.#point.length ? `The pin is at ${place.label}.` : place.label ? tooWide : "It has no place now.";
    this.#say(news, namesakes.filter((other) => other !== place).map((other) => [other.label, () => {
      this.#choose(other, namesakes);
      this.finder.focus();
    }]));
  }

  /** The places that the server names. Nothing, if it fails or something else has been asked since. */
  async #ask(question) {
    const turn = ++this.#asked;
    this.root.ariaBusy = "true";
    const reply = await fetchOk(`${this.root.dataset.places}?${new URLSearchParams(question)}`).then((r) => r.json()).catch(() => null);
    if (turn !== this.#asked) return null;
    this.root.ariaBusy = null;
    if (!reply) this.#say("The server did not answer, so check the name, region and country yourself.");
    return reply?.places;
  }

  #write(values) {
    for (const [part, value] of Object.entries(values)) {
      this.fields[part].value = value;
      this.fields[part].dispatchEvent(new Event("input", { bubbles: true }));
    }
  }

  #say(words, offers = []) {
    this.root.querySelector("[role=status]").textContent = offers.length ? `${words} Or did you mean:` : words;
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

document.addEventListener("review:shown", start);
start();
