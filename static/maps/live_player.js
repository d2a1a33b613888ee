// Plays a camera in place of its thumbnail, once the visitor asks. Where that cannot work, the link stays a link.

import { element, players } from "./players.js";

const RETRY_SECONDS = [2, 5, 15, 30]; // the last is repeated

function offerWatching(link) {
  const camera = link.dataset;
  const play = players[camera.watch];
  // A secure page may not show an insecure camera.
  if (!play || !camera.source || ![location.protocol, "https:"].includes(link.protocol)) return;
  const figure = link.closest("figure");
  const status = figure.querySelector("[role=status]");
  const button = element("button", { type: "button", className: link.className });
  button.append(...link.childNodes);
  link.replaceWith(button);
  const ownPage = () => element("a", { href: link.href, rel: link.rel, textContent: "Try it by itself" });
  let watching;

  function stop() {
    watching.abort();
    watching = null;
    status.replaceChildren();
    button.firstChild.textContent = "Watch live";
  }

  function start() {
    watching = new AbortController();
    let failures = 0;
    let hasPlayed = false;
    status.replaceChildren("Connecting…");
    button.firstChild.textContent = "Stop watching";
    play(camera, {
      frame: figure.querySelector(".picture"),
      signal: watching.signal,
      playing() {
        [failures, hasPlayed] = [0, true];
        // A frame does not tell us whether its player works.
        status.replaceChildren(...(camera.watch === "player" ? ["Not playing? ", ownPage()] : []));
      },
      /** Says so, and gives the seconds to wait before trying again. */
      failed() {
        const what = hasPlayed ? "The camera has stopped." : "The camera does not answer here.";
        if (!failures) status.replaceChildren(`${what} Trying again… `, ownPage());
        return RETRY_SECONDS[Math.min(failures++, RETRY_SECONDS.length - 1)];
      },
    });
  }

  button.addEventListener("click", () => (watching ? stop() : start()));
}

document.querySelectorAll("a[data-watch]").forEach(offerWatching);
