// How each kind of camera is kept playing. A player gets the camera's data attributes and a view: the `frame` to draw
// in, a `signal` that ends it, and `playing()` and `failed()` to report to.

const PATIENCE_SECONDS = 20; // for a picture to arrive, or a video to move
const RENEW_MJPEG_SECONDS = 20;
const HLS = "application/vnd.apple.mpegurl";
// One more parameter could spoil a signature, or change which camera "webcam.php?2" means.
const FRAGILE_QUERY = /[?&]([^=&]+(&|$)|[^=&]*(sig|token|hmac|hash|auth|expires)[^=&]*=)/i;

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export const players = {
  image: playPictures,
  mjpeg: playMjpeg,
  hls: element("video").canPlayType(HLS) && playHls,
  player: playFrame,
};

/** Each picture is loaded out of sight, so the last good one stays through a failure. */
async function playPictures({ source, seconds }, view) {
  const show = screenOf(view);
  while (await isWatched(view.signal)) {
    const picture = await loadFresh(source, view.signal, { isStill: true });
    if (view.signal.aborted) return;
    if (picture) {
      show(picture);
      view.playing();
    }
    await pause(picture ? seconds : view.failed(), view.signal);
  }
}

/** A browser has no event for the end of an MJPEG stream. A broken one loses its size, but one that is closed or hangs
 * looks like a quiet scene, so the connection is also renewed now and then. */
async function playMjpeg({ source }, view) {
  const show = screenOf(view);
  while (await isWatched(view.signal)) {
    const stream = await loadFresh(source, view.signal, { isStill: false });
    if (view.signal.aborted) return;
    if (stream) {
      show(stream);
      view.playing();
      for (let second = 0; second < RENEW_MJPEG_SECONDS && stream.naturalWidth; second++) await pause(1, view.signal);
      if (view.signal.aborted) return;
    }
    const isSound = stream?.naturalWidth > 0;
    show(isSound ? lastFrame(stream) : null); // this hangs up first, since some cameras serve one viewer at a time
    if (!isSound) await pause(view.failed(), view.signal);
  }
}

async function playHls({ source }, view) {
  const show = screenOf(view);
  while (await isWatched(view.signal)) {
    const video = element("video", { src: source, controls: true, autoplay: true, muted: true, playsInline: true });
    video.classList.add("waiting"); // the thumbnail shows through until there is something to see
    video.addEventListener("loadeddata", () => {
      video.classList.remove("waiting");
      view.playing();
    });
    show(video);
    for (let still = 0; still < PATIENCE_SECONDS && !video.error && !video.ended; ) {
      const before = video.currentTime;
      await pause(1, view.signal);
      if (view.signal.aborted) return;
      const isHeld = video.paused && video.readyState; // by the visitor
      still = isHeld || video.currentTime !== before ? 0 : still + 1;
    }
    show(null);
    await pause(view.failed(), view.signal);
  }
}

function playFrame({ source, hosted, needsParent }, view) {
  const address = new URL(source);
  if (needsParent) address.searchParams.set("parent", location.hostname);
  const frame = element("iframe", {
    // The links in a well-known player may open a tab.
    sandbox: `allow-scripts allow-same-origin${hosted ? " allow-popups allow-popups-to-escape-sandbox" : ""}`,
    // The site's own policy sends no Referer, and YouTube will not play without one.
    referrerPolicy: "strict-origin",
    allow: "autoplay; fullscreen", title: "The camera’s player", src: address,
  });
  frame.addEventListener("load", view.playing, { signal: view.signal });
  screenOf(view)(frame);
}

/** A function that shows an element in place of the one before. */
function screenOf({ frame, signal }) {
  let shown;
  function show(next) {
    shown?.remove();
    shown?.removeAttribute("src"); // or a browser would go on reading a stream
    shown?.load?.();
    shown = next;
    next?.classList.add("playing");
    if (next) frame.append(next);
  }
  signal.addEventListener("abort", () => show(null));
  return show;
}

/** A fresh picture, or null. Adding the time defeats every cache, but some servers refuse it. */
async function loadFresh(source, signal, { isStill }) {
  const { search } = new URL(source);
  const changed = (parts) => Object.assign(new URL(source), parts);
  if (!FRAGILE_QUERY.test(search)) {
    const picture = await loadPicture(changed({ search: `${search}${search && "&"}_=${Date.now()}` }), signal);
    if (picture || signal.aborted) return picture;
  }
  // This request replaces the browser's own copy. If it fails, that copy must not pass for a new picture.
  const hangUp = new AbortController();
  const until = AbortSignal.any([signal, hangUp.signal, AbortSignal.timeout(PATIENCE_SECONDS * 1000)]);
  const reply = await fetch(source, { mode: "no-cors", cache: "reload", credentials: "include", signal: until }).catch(() => null);
  if (!isStill) hangUp.abort();
  if (!reply) return null;
  return loadPicture(changed({ hash: Date.now() }), signal);
}

function loadPicture(address, signal) {
  if (signal.aborted) return null;
  return new Promise((resolve) => {
    const picture = element("img", { alt: "The camera’s view now" });
    const settled = new AbortController();
    function settle(isLoaded) {
      settled.abort();
      clearTimeout(timer);
      if (!isLoaded) picture.removeAttribute("src");
      resolve(isLoaded ? picture : null);
    }
    const timer = setTimeout(settle, PATIENCE_SECONDS * 1000, false);
    picture.addEventListener("load", () => settle(true), { signal: settled.signal });
    picture.addEventListener("error", () => settle(false), { signal: settled.signal });
    signal.addEventListener("abort", () => settle(false), { signal: settled.signal });
    picture.src = address;
  });
}

function lastFrame(stream) {
  const canvas = element("canvas", { width: stream.naturalWidth, height: stream.naturalHeight, role: "img", ariaLabel: stream.alt });
  canvas.getContext("2d").drawImage(stream, 0, 0);
  return canvas;
}

function pause(seconds, signal) {
  return new Promise((resolve) => (signal.aborted ? resolve() : setTimeout(resolve, seconds * 1000)));
}

/** Waits while the tab is hidden, and then says whether to go on. */
async function isWatched(signal) {
  if (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  return !signal.aborted;
}
