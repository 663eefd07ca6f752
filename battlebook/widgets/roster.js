// A click on a row selects whoever it shows, and their numbers are tinted.
function extend({ model, root }) {
  const style = root.parentElement.appendChild(document.createElement("style"));
  const scope = `bb-roster-${Math.random().toString(36).slice(2)}`;
  root.classList.add(scope);
  const tint = () => {
    const key = CSS.escape(model.get("selected_key"));
    style.textContent = key && `.${scope} input[data-who="${key}"] { box-shadow: inset 0 0 0 20px #2b7bc42b; }`;
  };
  root.addEventListener("click", ({ target }) => {
    const who = target.closest("tr, .bb-unit, .bb-card")?.querySelector("[data-who]")?.dataset.who;
    if (!who) return;
    model.set("selected_key", who);
    model.save_changes();
  });
  model.on("change:selected_key", tint);
  tint();
}
