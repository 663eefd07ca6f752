// When the focused button is disabled (the battle ends, say), focus moves to Undo or Redo rather than being lost.
function extend({ root }) {
  const observer = new MutationObserver((changes) => {
    if (changes.some(({ target }) => target.disabled && target === document.activeElement)) {
      root.closest(".bb-screen").querySelector(".bb-undo:enabled, .bb-redo:enabled")?.focus({ preventScroll: true });
    }
  });
  setTimeout(() => {
    const bar = root.closest(".bb-screen")?.querySelector(".bb-bar");
    if (bar) observer.observe(bar, { subtree: true, attributeFilter: ["disabled"] });
  }, 1000);
}
