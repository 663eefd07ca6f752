// Uploads, pasted cells, and boxes that answer as they are typed in or left.

// One byte past the limit is enough for Python to refuse the file, and a huge message would drop the connection.
const MOST_BYTES = 5 * 1024 * 1024 + 1;

function extend({ root, send }) {
  root.addEventListener("change", ({ target }) => {
    const [file] = target.matches("[data-upload]") ? target.files : [];
    if (!file) return;
    const { upload, key, ...data } = target.dataset;
    const reader = new FileReader();
    reader.onload = () => {
      send(upload, { ...data, name: file.name, data: reader.result.split(",")[1] ?? "" });
      target.value = ""; // So that the same file can be picked again, once it is mended.
    };
    reader.readAsDataURL(file.slice(0, MOST_BYTES));
  });
  // Every other box counts once it is left, so a pair that is filled in does not wait for its Add.
  root.addEventListener("focusout", ({ target: { form }, relatedTarget }) => {
    if (!form?.matches("[data-do=enter]") || form.contains(relatedTarget) || !document.hasFocus()) return;
    if (form.elements.key.value.trim() && form.elements.value.value.trim()) form.requestSubmit();
  });
  // Safari gives a button no focus, so pressing Add would look like leaving, and add twice.
  root.addEventListener("mousedown", (event) => event.target.matches("[data-do=enter] button") && event.preventDefault());
  const typing = new WeakMap();
  root.addEventListener("input", ({ target }) => {
    const { live, key, ...data } = target.dataset;
    if (!live) return;
    held.add(target); // Python's answer to one key must not undo the next.
    const tell = () => {
      clearTimeout(typing.get(target));
      if (typing.delete(target)) send(live, { ...data, value: target.value.slice(0, MOST_BYTES) });
    };
    // What is waiting goes as the box is left, so that it arrives before a click on the button that uses it.
    target.onblur = () => (tell(), held.delete(target));
    clearTimeout(typing.get(target));
    typing.set(target, setTimeout(tell, 150));
  });
}
