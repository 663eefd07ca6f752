// Each choice replaces the buttons that offered it, so the keyboard is handed on to whatever comes next.

function extend({ root }) {
  let following = false;
  const board = () => root.closest(".bb-story-board") ?? root;
  const onScreen = (selector) => root.closest(".bb-screen")?.querySelector(selector);
  const clicked = ({ target }) => {
    following = Boolean(target.closest("button:not([aria-pressed], .bb-own-dice)"));
    if (target.closest(".bb-own-dice")) onScreen(".bb-dice input")?.focus();
  };
  // A party too large for the grid scrolls to whoever is acting. The page itself must stay put.
  const showTurn = () => {
    const grid = board().querySelector(".bb-story-roster");
    const row = grid?.querySelector("tbody [aria-current]");
    if (!row || grid.contains(document.activeElement)) return;
    const top = grid.querySelector("thead").getBoundingClientRect().bottom;
    const bottom = grid.querySelector(".bb-sum").getBoundingClientRect().top;
    const box = row.getBoundingClientRect();
    grid.scrollTop += Math.min(0, box.top - top) + Math.max(0, box.bottom - bottom);
  };
  root.addEventListener("click", clicked);
  // Not on the change of the HTML, which is drawn later if a button is still pressed.
  root.addEventListener("drawn", () => {
    // The grid's buttons count too, but the board is not there yet when this panel is made.
    board().addEventListener("click", clicked);
    if (following && (document.activeElement === document.body || board().contains(document.activeElement))) {
      (root.querySelector(".bb-suggested, .bb-main") ?? onScreen(".bb-next"))?.focus({ preventScroll: true });
    }
    following = false;
    setTimeout(showTurn, 150); // The grid is redrawn after this panel.
  });
}
