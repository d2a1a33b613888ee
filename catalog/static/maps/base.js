// A map with nothing on it but the ground: the tile server's if there is one, or else countries' outlines.

const OUTLINE_ZOOMS = { closest: 11, comfortable: 5 }; // outlines show too little to find one's way from any closer
const TILE_ZOOMS = { closest: 18, comfortable: 12 };
const WORLD = [[-56, -168], [74, 180]];

let countries; // fetched once for all the maps of a page

export function createMap(canvas) {
  const { tiles, attribution, outlines } = canvas.dataset;
  const zooms = tiles ? TILE_ZOOMS : OUTLINE_ZOOMS;
  const map = L.map(canvas, {
    maxZoom: zooms.closest,
    maxBounds: [[-88, -230], [88, 230]],
    scrollWheelZoom: false, // until the map is in use, the wheel scrolls the page
    zoomAnimation: !matchMedia("(prefers-reduced-motion)").matches,
  }).fitBounds(WORLD);
  map.attributionControl.setPrefix(false);
  L.control.scale({ imperial: false }).addTo(map);
  canvas.addEventListener("focusin", () => map.scrollWheelZoom.enable());
  canvas.addEventListener("focusout", () => map.scrollWheelZoom.disable());

  if (tiles) {
    // Public tile servers refuse requests that do not say which site they are for.
    const layer = L.tileLayer(tiles, { attribution, referrerPolicy: "strict-origin" }).addTo(map);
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

async function drawOutlines(map, address) {
  let isRemoved = false;
  map.once("unload", () => (isRemoved = true));
  countries ??= fetchOk(address).then((reply) => reply.json()).then(polygonsOf);
  const polygons = await countries.catch(() => (countries = null));
  if (!polygons || isRemoved) return;
  map.createPane("outlines").classList.add("outlines");
  const renderer = L.svg({ pane: "outlines", padding: 0.5 });
  const look = { renderer, className: "land", interactive: false, attribution: "Natural Earth" };
  L.polygon(polygons, look).addTo(map);
}

/** Leaflet draws on a plane, so land that crosses the antimeridian is drawn whole at each edge of the world. */
function polygonsOf(atlas) {
  return topojson
    .feature(atlas, atlas.objects.countries)
    .features.flatMap(({ geometry }) => (geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates))
    .map((rings) => rings.map(unwrapped))
    .flatMap((rings) => {
      const beyond = rings[0].find(([, lon]) => Math.abs(lon) > 180);
      if (!beyond) return [rings];
      return [rings, rings.map((ring) => ring.map(([lat, lon]) => [lat, lon - Math.sign(beyond[1]) * 360]))];
    });
}

function unwrapped(ring) {
  let last = ring[0][0];
  const points = ring.map(([lon, lat]) => [lat, (last = lon + 360 * Math.round((last - lon) / 360))]);
  const circlesThePole = Math.abs(last - ring[0][0]) > 180;
  return circlesThePole ? [...points, [-90, last], [-90, ring[0][0]]] : points;
}
