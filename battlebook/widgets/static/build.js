// Uploads and pasted cells.

// One byte past the limit is enough for Python to refuse the file, and a huge message would drop the connection.
const MOST_BYTES = 5 * 1024 * 1024 + 1;

function extend({ root, send }) {
  root.addEventListener("change", ({ target }) => {
    const [file] = target.matches("[data-upload]") ? target.files : [];
    if (!file) return;
    const { upload, at } = target.dataset;
    const reader = new FileReader();
    reader.onload = () => {
      send(upload, { at, name: file.name, data: reader.result.split(",")[1] ?? "" });
      target.value = ""; // So that the same file can be picked again, once it is mended.
    };
    reader.readAsDataURL(file.slice(0, MOST_BYTES));
  });
  let typing;
  root.addEventListener("input", ({ target }) => {
    if (!target.matches("[data-paste]")) return;
    clearTimeout(typing);
    typing = setTimeout(() => send("paste", { at: target.dataset.at, value: target.value.slice(0, MOST_BYTES) }), 150);
  });
}
