// Keeps the parts of a page that are marked data-refresh up to date. Forms to type in stay outside them.

const PAUSE_MILLISECONDS = 5000;
const SLOWNESS_FACTOR = 10; // a server that is slow to answer is asked less often

// Someone is at it with the keyboard, is about to press a button in a row, or has selected some of its text.
function isInUse(part) {
  const selection = getSelection();
  const isPointedAt = matchMedia("(hover: hover)").matches && part.querySelector("tr:hover :is(button, .button)");
  return isPointedAt || part.querySelector(":focus-visible") || (!selection.isCollapsed && selection.containsNode(part, true));
}

function renew(part, fresh) {
  const wereOpen = [...part.querySelectorAll("details")].map((details) => details.open);
  const scrolls = [...part.querySelectorAll(".scrolls")].map((box) => box.scrollLeft);
  part.replaceChildren(...fresh.childNodes);
  part.querySelectorAll("details").forEach((details, number) => (details.open = wereOpen[number]));
  part.querySelectorAll(".scrolls").forEach((box, number) => (box.scrollLeft = scrolls[number]));
}

// False if the server is away, or wants a new login.
async function renewAll() {
  const reply = await fetch(location.pathname, { redirect: "error" }).catch(() => null);
  const html = reply?.ok && (await reply.text().catch(() => ""));
  if (!html) return false;
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const part of document.querySelectorAll("[data-refresh]")) {
    const fresh = page.getElementById(part.id);
    if (fresh && !isInUse(part)) renew(part, fresh);
  }
  return true;
}

async function refresh() {
  const began = performance.now();
  if (!document.hidden) document.getElementById("out-of-date").hidden = await renewAll();
  setTimeout(refresh, Math.max(PAUSE_MILLISECONDS, SLOWNESS_FACTOR * (performance.now() - began)));
}

setTimeout(refresh, PAUSE_MILLISECONDS);
