// Says how many resources are ticked, and keeps “All that match” in step with the rows. The list works without it.

const list = document.querySelector("[data-selection]");
const boxes = [...list.querySelectorAll("[name=ticked]")];
const everything = list.querySelector("[name=all]");
const wholePage = list.querySelector("[data-tick-all]");

list.addEventListener("change", ({ target }) => {
  if (target === everything) for (const box of boxes) box.checked = everything.checked;
  const count = boxes.filter((box) => box.checked).length;
  wholePage.checked = count === boxes.length;
  if (everything && !wholePage.checked) everything.checked = false;
  list.querySelector("[data-ticked]").textContent = count && !everything?.checked ? `${count} ticked` : "";
});
