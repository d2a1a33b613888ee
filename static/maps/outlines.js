// The ground of a map that has no tiles: countries' outlines and names.

export const WORLD = [[-90, -180], [90, 180]];
const MIN_NAMING_ZOOM = 3;
const LETTER_PX = 8; // of a country's name

let countries; // fetched once for all the maps of a page

export async function drawOutlines(map, address) {
  let isRemoved = false;
  map.once("unload", () => (isRemoved = true));
  countries ??= fetch(address).then((reply) => reply.json()).then(countriesOf);
  const all = await countries.catch(() => (countries = null));
  if (!all || isRemoved) return;
  map.createPane("outlines").classList.add("outlines");
  const renderer = L.svg({ pane: "outlines", padding: 0.5 });
  const look = { renderer, className: "land", interactive: false, attribution: "Natural Earth" };
  L.polygon(all.flatMap((country) => country.polygons), look).addTo(map);
  const names = L.layerGroup().addTo(map);
  const rename = () => {
    names.clearLayers();
    for (const country of all) if (hasRoom(map, country)) names.addLayer(nameOf(country));
  };
  map.on("moveend", rename);
  rename();
}

function hasRoom(map, { name, bounds, centre }) {
  const width = map.project(bounds.getNorthEast()).x - map.project(bounds.getSouthWest()).x;
  return map.getZoom() >= MIN_NAMING_ZOOM && map.getBounds().contains(centre) && width > (name.length + 2) * LETTER_PX;
}

function nameOf({ name, centre }) {
  const html = Object.assign(document.createElement("span"), { textContent: name, ariaHidden: "true" });
  const icon = L.divIcon({ html, className: "country", iconSize: [0, 0] });
  return L.marker(centre, { icon, pane: "outlines", interactive: false, keyboard: false, zIndexOffset: 1000 });
}

/** Each has its name on its mainland, which is taken to be the part with the longest outline. */
function countriesOf(atlas) {
  return topojson.feature(atlas, atlas.objects.countries).features.map(({ geometry, properties }) => {
    const polygons = (geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates).flatMap(flattened);
    const mainland = polygons.map(([outline]) => outline).reduce((one, other) => (other.length > one.length ? other : one));
    const centre = L.PolyUtil.polygonCenter(mainland, L.CRS.EPSG3857);
    return { name: properties.name, polygons, bounds: L.latLngBounds(mainland), centre };
  });
}

/** Leaflet draws on a plane, so land that crosses the antimeridian is cut there in two. */
function flattened(polygon) {
  const rings = polygon.map(unwrapped);
  if (rings.every((ring) => ring.every(([, lon]) => Math.abs(lon) <= 180))) return [rings];
  const within = (ring, shift) => L.PolyUtil.clipPolygon(ring.map(([lat, lon]) => L.point(lat, lon + shift)), L.bounds(WORLD));
  return [-360, 0, 360]
    .map((shift) => rings.map((ring) => within(ring, shift).map(({ x, y }) => [x, y])).filter((ring) => ring.length))
    .filter((part) => part.length);
}

function unwrapped(ring) {
  let last = ring[0][0];
  const points = ring.map(([lon, lat]) => [lat, (last = lon + 360 * Math.round((last - lon) / 360))]);
  const circlesThePole = Math.abs(last - ring[0][0]) > 180;
  return circlesThePole ? [...points, [-90, last], [-90, ring[0][0]]] : points;
}
