// Plays a camera in place of its thumbnail, once the visitor asks. Where that cannot work, the link stays a link.

const MIN_REFRESH_SECONDS = 10;
const HLS = "application/vnd.apple.mpegurl";

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const picture = (src) => element("img", { src, alt: "The camera’s view now" });
const players = {
  image: picture,
  mjpeg: picture,
  hls: element("video").canPlayType(HLS) && ((src) => element("video", { src, controls: true, autoplay: true, muted: true })),
  // Hosts of players check which site embeds them.
  player: (src) => element("iframe", {
    sandbox: "allow-scripts allow-same-origin", referrerPolicy: "strict-origin", allow: "autoplay; fullscreen", title: "The camera’s player", src,
  }),
};

function offerWatching(link) {
  const play = players[link.dataset.watch];
  // A secure page may not show an insecure camera.
  if (!play || ![location.protocol, "https:"].includes(link.protocol)) return;
  const figure = link.closest("figure");
  const status = figure.querySelector("[role=status]");
  const button = element("button", { type: "button", className: link.className });
  button.append(...link.childNodes);
  link.replaceWith(button);
  let live, timer;

  function stop() {
    clearInterval(timer);
    live.removeAttribute("src"); // or a browser would go on reading an MJPEG stream
    live.remove();
    live = null;
    status.replaceChildren();
    button.firstChild.textContent = "Watch live";
  }

  function start() {
    const player = (live = play(link.href));
    player.className = "playing waiting"; // the thumbnail shows through until there is something to see
    player.addEventListener(player.play ? "loadeddata" : "load", () => {
      player.classList.remove("waiting");
      if (live === player) status.replaceChildren();
    });
    player.addEventListener("error", () => {
      if (live !== player) return;
      stop();
      status.replaceChildren("It cannot be shown here. ", element("a", { href: link.href, rel: link.rel, textContent: "Try it by itself" }));
    });
    figure.querySelector(".picture").append(player);
    status.replaceChildren("Connecting…");
    button.firstChild.textContent = "Stop watching";
    if (link.dataset.watch !== "image") return;
    const refresh = () => document.hidden || (player.src = uncached(link.href));
    timer = setInterval(refresh, Math.max(link.dataset.seconds, MIN_REFRESH_SECONDS) * 1000);
  }

  button.addEventListener("click", () => (live ? stop() : start()));
}

function uncached(address) {
  const url = new URL(address);
  url.search += `${url.search && "&"}_=${Date.now()}`;
  return url.href;
}

document.querySelectorAll("a[data-watch]").forEach(offerWatching);
