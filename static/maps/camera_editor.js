// Removes, adds, renames and corrects cameras. The changes go into a field of the form around it, and are saved with that.

const PARTS = ["url", "kind", "label"];

const box = (row, part) => row.querySelector(`[data-holds=${part}]`);

function editOf(row) {
  const was = JSON.parse(row.dataset.was);
  const typed = Object.fromEntries(PARTS.map((part) => [part, box(row, part).value]));
  const isGone = "removed" in row.dataset || !(was || typed.url || typed.label);
  const now = isGone ? null : typed;
  return PARTS.every((part) => was?.[part] === now?.[part]) ? [] : [{ was, now }];
}

function write(editor) {
  const field = editor.querySelector("[name=camera_edits]");
  field.value = JSON.stringify([...editor.querySelectorAll("figure")].flatMap(editOf));
  field.dispatchEvent(new Event("input", { bubbles: true }));
  editor.querySelector("[role=status]").textContent = "Your changes are saved with the rest.";
}

const actions = {
  add(editor) {
    const row = editor.querySelector("template").content.firstElementChild.cloneNode(true);
    editor.querySelector("[data-if-none]")?.remove();
    editor.querySelector(".camera-rows").append(row);
    box(row, "url").focus();
  },
  change(editor, row) {
    row.querySelector(".camera-fields").hidden = false;
    box(row, "label").focus();
  },
  remove(editor, row) {
    row.dataset.removed = "";
    row.querySelector("[data-camera=restore]").focus();
    write(editor);
  },
  restore(editor, row) {
    delete row.dataset.removed;
    row.querySelector("[data-camera=remove]").focus();
    write(editor);
  },
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-camera]");
  if (button) actions[button.dataset.camera](button.closest(".camera-editor"), button.closest("figure"));
});

document.addEventListener("input", ({ target }) => {
  if (!target.dataset.holds) return;
  const row = target.closest("figure");
  const kind = box(row, "kind");
  // A new address may be of another kind, unless the person has said which.
  if (target === kind) kind.dataset.chosen = "";
  else if (target.dataset.holds === "url" && !("chosen" in kind.dataset)) kind.value = "";
  write(row.closest(".camera-editor"));
});
