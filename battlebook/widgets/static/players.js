// Keeps the map's background on the page, where each new drawing of the map can refer to it.
function extend({ model, root }) {
  const holder = root.parentElement.appendChild(document.createElement("div"));
  const show = () => (holder.innerHTML = model.get("picture"));
  model.on("change:picture", show);
  show();
}
