// Keeps the map's background on the page, where each new drawing of the map can refer to it.
function extend({ model, root }) {
  const holder = root.parentElement.appendChild(document.createElement("div"));
  const show = () => (holder.innerHTML = model.get("picture"));
  model.on("change:picture", show);
  show();
  keepFitted(model, root);
  // Enter does what a click does: it fills the display.
  root.tabIndex = 0;
  root.setAttribute("aria-label", "The players' screen. Press Enter to fill the display");
  root.addEventListener("keydown", ({ key }) => key === "Enter" && root.firstElementChild.click());
}
