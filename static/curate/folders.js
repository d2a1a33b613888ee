// The server is told only the last part of a file's name, so the paths within a chosen folder go in a field of their own.

for (const chooser of document.querySelectorAll("[data-paths-to]")) {
  chooser.form.addEventListener("submit", () => {
    const paths = [...chooser.files].map((file) => file.webkitRelativePath || file.name);
    chooser.form.elements[chooser.dataset.pathsTo].value = JSON.stringify(paths);
  });
}
