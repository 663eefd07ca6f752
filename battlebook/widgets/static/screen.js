// When the focused button is disabled (the battle ends, say), focus moves to Undo or Redo rather than being lost.
function extend({ root }) {
  const observer = new MutationObserver((changes) => {
    if (changes.some(({ target }) => target.matches(".jupyter-button:disabled") && target === document.activeElement)) {
      root.closest(".bb-screen").querySelector(".bb-undo:enabled, .bb-redo:enabled")?.focus({ preventScroll: true });
    }
  });
  // The header has a size only once it is in place on the screen.
  const placed = new ResizeObserver(() => {
    const screen = root.closest(".bb-screen");
    if (screen) observer.observe(screen, { subtree: true, attributeFilter: ["disabled"] });
  });
  placed.observe(root);
}
