// When the focused button is disabled (the battle ends, say), focus moves to the open tab.
// There it is not lost, and one more Enter does no harm.
function extend({ root }) {
  const observer = new MutationObserver((changes) => {
    if (changes.some(({ target }) => target.matches(".jupyter-button:disabled") && target === document.activeElement)) {
      root.closest(".bb-screen").querySelector(".bb-tabs .lm-TabBar-tab.lm-mod-current")?.focus({ preventScroll: true });
    }
  });
  // The header has a size only once it is in place on the screen.
  const placed = new ResizeObserver(() => {
    const screen = root.closest(".bb-screen");
    if (screen) observer.observe(screen, { subtree: true, attributeFilter: ["disabled"] });
  });
  placed.observe(root);
}
