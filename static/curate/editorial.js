// Conveniences for collections and snippets. Both pages work without them.

for (const button of document.querySelectorAll("button[data-copy]")) {
  const box = document.getElementById(button.dataset.copy);
  box.addEventListener("focus", () => box.select());
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(box.value);
    button.textContent = "Copied";
  });
}

// Enter in a box marked data-enter presses the button that it names, and not the form's first.
for (const box of document.querySelectorAll("[data-enter]")) {
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    document.getElementById(box.dataset.enter).click();
  });
}
