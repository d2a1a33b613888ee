// A map with nothing on it but the ground: the tile server's if there is one, or else countries' outlines.

import { WORLD, drawOutlines } from "./outlines.js";

const OUTLINE_ZOOMS = { closest: 11, comfortable: 5 }; // outlines show too little to find one's way from any closer
const TILE_ZOOMS = { closest: 18, comfortable: 12 };
const INHABITED = [[-56, -168], [74, 180]];

export function createMap(canvas) {
  const { tiles, attribution, outlines } = canvas.dataset;
  const zooms = tiles ? TILE_ZOOMS : OUTLINE_ZOOMS;
  const map = L.map(canvas, {
    maxZoom: zooms.closest,
    maxBounds: [[-88, -230], [88, 230]],
    scrollWheelZoom: false, // until the map is in use, the wheel scrolls the page
    zoomSnap: tiles ? 1 : 0.25,
    fadeAnimation: false,
    zoomAnimation: !matchMedia("(prefers-reduced-motion)").matches,
  }).fitBounds(INHABITED);
  map.attributionControl.setPrefix(false);
  L.control.scale({ imperial: false }).addTo(map);
  canvas.addEventListener("focusin", () => map.scrollWheelZoom.enable());
  canvas.addEventListener("focusout", () => map.scrollWheelZoom.disable());

  if (tiles) {
    // Public tile servers refuse requests that do not say which site they are for.
    const layer = L.tileLayer(tiles, { attribution, noWrap: true, bounds: WORLD, referrerPolicy: "strict-origin" }).addTo(map);
    layer.once("tileerror", () => drawOutlines(map, outlines));
  } else drawOutlines(map, outlines);
  return { map, comfortableZoom: zooms.comfortable };
}

export function pinIcon(state = "") {
  return L.divIcon({ className: `pin ${state}`, iconSize: [28, 28], iconAnchor: [14, 30], popupAnchor: [0, -26] });
}

export async function fetchOk(address) {
  const reply = await fetch(address);
  if (!reply.ok) throw new Error(`${address} answered ${reply.status}`);
  return reply;
}
