// Comforts only: every page works without this file.

const TYPING_PAUSE_MS = 120;

/** Make a search box a combobox, as WAI-ARIA describes one, that offers completions. */
function offerCompletions(form) {
  const input = form.elements.q;
  const list = Object.assign(document.createElement("ul"), { id: "completions", hidden: true });
  let timer;
  let active = -1;

  list.setAttribute("role", "listbox");
  list.setAttribute("aria-label", "Suggestions");
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", list.id);
  form.append(list);

  function activate(index) {
    active = index;
    [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === index));
    if (index < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[index].id);
  }

  function show(completions) {
    list.replaceChildren(
      ...completions.map((text, at) => {
        const option = Object.assign(document.createElement("li"), { id: `completion-${at}`, textContent: text });
        option.setAttribute("role", "option");
        return option;
      }),
    );
    list.hidden = !completions.length;
    input.setAttribute("aria-expanded", !list.hidden);
    activate(-1);
  }

  async function ask() {
    const address = `${form.dataset.completions}?${new URLSearchParams({ q: input.value })}`;
    const [typed, completions] = await fetch(address).then((reply) => reply.json()).catch(() => [input.value, []]);
    // A slow reply may be about text that has changed since.
    if (typed === input.value && document.activeElement === input) show(completions);
  }

  function choose(option) {
    input.value = option.textContent;
    form.requestSubmit();
  }

  input.addEventListener("input", () => {
    activate(-1);
    clearTimeout(timer);
    timer = setTimeout(ask, TYPING_PAUSE_MS);
  });
  input.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing) return;
    const stops = list.children.length + 1; // the box itself is one
    if (event.key === "ArrowDown") activate(((active + 2) % stops) - 1);
    else if (event.key === "ArrowUp") activate(((active + stops) % stops) - 1);
    else if (event.key === "Escape") show([]);
    else if (event.key === "Enter" && active >= 0) choose(list.children[active]);
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => {
    event.preventDefault(); // or the box would lose focus, and the list close, before the click
    if (event.target !== list) choose(event.target);
  });
  show([]);
}

function offerCopying(button) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
    button.textContent = "Copied";
  });
}

function closeWhenLeft(menu) {
  document.addEventListener("click", (event) => (menu.open &&= menu.contains(event.target)));
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
}

/** Tell the catalogue that a link to a resource was followed. The link itself leads straight there. */
function reportFollowing(event) {
  const path = event.target.closest("a.outward")?.closest("[data-followed]")?.dataset.followed;
  if (path && event.button < 2) navigator.sendBeacon(path);
}

document.addEventListener("click", reportFollowing);
document.addEventListener("auxclick", reportFollowing);
document.querySelectorAll("form[data-completions]").forEach(offerCompletions);
document.querySelectorAll("button[data-copy]").forEach(offerCopying);
document.querySelectorAll("details.menu").forEach(closeWhenLeft);
