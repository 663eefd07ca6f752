// When the focused control is disabled (the battle ends, say), focus moves to the open tab.
// There it is not lost, and one more Enter does no harm.
function extend({ root }) {
  const observer = new MutationObserver((changes) => {
    if (changes.some(({ target }) => target.disabled && target === document.activeElement)) {
      root.closest(".bb-screen")?.querySelector(".bb-tabs .lm-TabBar-tab.lm-mod-current")?.focus({ preventScroll: true });
    }
  });
  observer.observe(root, { subtree: true, attributeFilter: ["disabled"] });
}
