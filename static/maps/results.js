// The public maps: every pin of a search, gathered where they would overlap, and the one pin of a resource's page.

import { createMap, fetchOk, pinIcon } from "./base.js";
import { WORLD } from "./outlines.js";

const MAX_ENTRIES = 30; // as on the server
const GATHER_PX = 44;
const number = (n) => n.toLocaleString("en-GB");

async function showResults(atlas) {
  const { map, comfortableZoom } = createMap(atlas.querySelector(".map"));
  const status = atlas.querySelector("[role=status]");
  const found = await fetchOk(atlas.dataset.pins).then((reply) => reply.json()).catch(() => null);
  status.textContent = found ? extentOf(found) : "The pins could not be loaded.";
  if (!found) return;
  frame(map, atlas.dataset, found.pins, comfortableZoom);
  showPins(map, found.pins, atlas.dataset.entries);
  offerArea(map, atlas.querySelector(".here"));
}

function extentOf({ pins, pinned, count }) {
  if (pins.length < pinned) return `The map shows ${number(pins.length)} of ${number(count)}. Narrow the search for the rest.`;
  return pinned < count ? `${number(count - pinned)} of ${number(count)} could not be put on the map.` : "";
}

/** Start with the area that was searched. One that crosses the antimeridian is in two parts, so its pins say more. */
function frame(map, dataset, pins, comfortableZoom) {
  const area = L.featureGroup(shapesOf(dataset)).addTo(map);
  const bounds = area.getLayers().length === 1 && area.getBounds();
  if (bounds && L.latLngBounds(WORLD).contains(bounds)) {
    map.fitBounds(bounds, { maxZoom: dataset.box ? undefined : comfortableZoom + 2, animate: false });
  } else if (pins.length) {
    const room = { paddingTopLeft: [24, 44], paddingBottomRight: [24, 24] };
    map.fitBounds(pins.map(([, lat, lon]) => [lat, lon]), { ...room, maxZoom: comfortableZoom + (pins.length > 1 ? 2 : 0), animate: false });
  }
}

function shapesOf({ box, origin, radiusKm }) {
  const look = { className: "searched", interactive: false };
  if (!box) return Number(radiusKm) ? [L.circle(JSON.parse(origin), { ...look, radius: radiusKm * 1000 })] : [];
  const [[south, west], [north, east]] = JSON.parse(box);
  const spans = west <= east ? [[west, east]] : [[west, 180], [-180, east]];
  return spans.map(([from, to]) => L.rectangle([[south, from], [north, to]], look));
}

/** Only what is in view has a marker. One that stays in view is kept, and so keeps the focus and its popup. */
function showPins(map, pins, entriesAddress) {
  const points = pins.map(([id, lat, lon, state]) => ({
    type: "Feature", properties: { id, state }, geometry: { type: "Point", coordinates: [lon, lat] },
  }));
  const index = new Supercluster({ radius: GATHER_PX, extent: 256, maxZoom: map.getMaxZoom() }).load(points);
  let markers = new Map();

  function choose(marker, { cluster, cluster_id: clusterId, point_count: count, id }) {
    const zoom = cluster && index.getClusterExpansionZoom(clusterId);
    if (cluster && zoom <= map.getMaxZoom()) {
      map.getContainer().focus({ preventScroll: true });
      map.setView(marker.getLatLng(), zoom);
    } else {
      const ids = cluster ? index.getLeaves(clusterId, MAX_ENTRIES).map((leaf) => leaf.properties.id) : [id];
      openEntries(map, marker, `${entriesAddress}?${new URLSearchParams(ids.map((one) => ["id", one]))}`, count - ids.length);
    }
  }

  function markerFor({ geometry, properties }) {
    const { cluster, point_count: count, point_count_abbreviated: short, state } = properties;
    const [lon, lat] = geometry.coordinates;
    const icon = cluster ? L.divIcon({ className: "gathering", html: String(short), iconSize: [36, 36] }) : pinIcon(state);
    const marker = L.marker([lat, lon], { icon }).addTo(map);
    const what = cluster ? `${number(count)} results` : `One result${state && `, ${state},`}`;
    marker.getElement().setAttribute("aria-label", `${what} at ${bearing(lat, "north", "south")}, ${bearing(lon, "east", "west")}`);
    marker.on("click", () => choose(marker, properties));
    marker.on("keydown", ({ originalEvent: event }) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose(marker, properties);
    });
    return marker;
  }

  function draw() {
    const view = map.getBounds().pad(0.1);
    const edges = [Math.max(view.getWest(), -180), view.getSouth(), Math.min(view.getEast(), 180), view.getNorth()];
    const earlier = markers;
    markers = new Map();
    for (const feature of index.getClusters(edges, map.getZoom())) {
      const key = feature.properties.id ?? `cluster ${feature.id}`;
      markers.set(key, earlier.get(key) ?? markerFor(feature));
    }
    for (const [key, marker] of earlier) if (!markers.has(key)) marker.remove();
  }

  map.on("moveend", draw);
  draw();
}

function bearing(degrees, positive, negative) {
  return `${Math.abs(degrees).toFixed(1)}° ${degrees < 0 ? negative : positive}`;
}

async function openEntries(map, marker, address, unlisted) {
  const content = document.createElement("div");
  // Drawn and escaped by the server.
  content.innerHTML = await fetchOk(address).then((reply) => reply.text()).catch(() => "This could not be loaded.");
  if (unlisted > 0) content.append(`${number(unlisted)} more are here. Search this area to list them.`);
  const size = { minWidth: 216, maxWidth: 216, maxHeight: map.getSize().y - 70, offset: [0, -16] };
  const popup = L.popup(size).setLatLng(marker.getLatLng()).setContent(content).openOn(map);
  const leave = () => (marker.getElement() ?? map.getContainer()).focus({ preventScroll: true });
  popup.getElement().querySelector(".leaflet-popup-close-button").addEventListener("click", leave);
  popup.getElement().addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    popup.close();
    leave();
  });
  content.querySelector("a")?.focus({ preventScroll: true });
}

function offerArea(map, link) {
  const within = (degrees, most) => Math.max(-most, Math.min(most, degrees)).toFixed(4);
  map.on("dragend zoomend keyup", ({ originalEvent }) => {
    if (!originalEvent || originalEvent.key.startsWith("Arrow")) link.hidden = false;
  });
  map.on("moveend", () => {
    const view = map.getBounds();
    const edges = [within(view.getWest(), 180), within(view.getSouth(), 90), within(view.getEast(), 180), within(view.getNorth(), 90)];
    const address = new URL(link.href);
    address.searchParams.set("bbox", edges);
    link.href = address;
  });
}

function showSpot(spot) {
  const { map, comfortableZoom } = createMap(spot.querySelector(".map"));
  const point = JSON.parse(spot.dataset.point);
  map.setView(point, "rough" in spot.dataset ? 4 : comfortableZoom, { animate: false });
  L.marker(point, { icon: pinIcon(), interactive: false, keyboard: false }).addTo(map);
}

document.querySelectorAll("[data-pins]").forEach(showResults);
document.querySelectorAll(".spot").forEach(showSpot);
