// Conveniences for the workspace. Every page works without them.

const REFRESH_MILLISECONDS = 700;

// An element marked data-live follows the server's version of it. When the server has none, the page loads anew.
async function follow(element) {
  try {
    const reply = await fetch(location.href);
    if (reply.status < 500) {
      const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById(element.id);
      if (!fresh) return location.reload();
      if (fresh.innerHTML !== element.innerHTML) element.replaceChildren(...fresh.childNodes);
    }
  } catch {
    // The server is away for a moment. Ask again.
  }
  setTimeout(follow, REFRESH_MILLISECONDS, element);
}

for (const element of document.querySelectorAll("[data-live]")) setTimeout(follow, REFRESH_MILLISECONDS, element);

// A box marked data-tick-all ticks and clears the others in its table.
for (const all of document.querySelectorAll("[data-tick-all]")) {
  all.addEventListener("change", () => {
    for (const box of all.closest("table").querySelectorAll("tbody [type=checkbox]")) box.checked = all.checked;
  });
}

// Files that are too large are refused here, before the long wait for them to be sent.
for (const input of document.querySelectorAll("[data-max-bytes]")) {
  input.addEventListener("change", () => {
    const files = [...input.files];
    const { maxBytes, maxTotal } = input.dataset;
    const large = files.find((file) => file.size > maxBytes);
    const isTooMuch = files.reduce((total, file) => total + file.size, 0) > maxTotal;
    const ofAll = isTooMuch ? `Together they are larger than the limit of ${maxTotal / 1e6} MB.` : "";
    input.setCustomValidity(large ? `“${large.name}” is larger than the limit of ${maxBytes / 1e6} MB.` : ofAll);
    input.reportValidity();
  });
}

document.querySelector(".tabs [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
