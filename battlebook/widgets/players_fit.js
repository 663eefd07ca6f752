// Nobody can scroll the players' screen. Each part shrinks until it fits, and rotates if that would be too small to read.

const TURN = 8000; // Milliseconds for which one page is shown.
const SMALLEST = 1 / 52; // The smallest readable type, as a share of the screen's height.
const MOST_ROWS = 60; // More than this never fit, so they need not be measured.

const tooWide = (part) => part.scrollWidth > part.clientWidth + 1;
const tooTall = (part) => part.scrollHeight > part.clientHeight + 1;
const spills = (part) => tooWide(part) || tooTall(part);

function shrink(part, smallest, overflows) {
  let size = parseFloat(getComputedStyle(part).fontSize);
  while (size > smallest && overflows(part)) {
    size = Math.max(smallest, size * 0.95);
    part.style.fontSize = `${size}px`;
  }
}

function showRow(row, shown) {
  row.hidden = !shown;
  row.closest("table").hidden = !row.parentElement.querySelector("tr:not([hidden])");
}

// Each way of fitting is given where its page starts, and returns where the next one does.
const FITS = {
  whole(part) {
    shrink(part, 1, spills);
    return 0;
  },

  rows(part, smallest, start) {
    const rows = [...part.querySelectorAll("tbody tr")];
    for (const row of rows.slice(MOST_ROWS)) row.hidden = true;
    shrink(part, smallest, spills);
    shrink(part, 1, tooWide);
    if (rows.length <= MOST_ROWS && !tooTall(part)) return 0;

    // A short last page must not move the neighbours.
    part.style.height = `${part.clientHeight}px`;
    part.style.fontSize = `${smallest * 1.1}px`;
    for (const node of [...rows, ...part.querySelectorAll("table")]) node.hidden = true;
    const first = start < rows.length ? start : 0;
    const count = (end) => (part.dataset.page = `${first + 1}–${end} of ${rows.length}`);
    count(rows.length);
    showRow(rows[first], true);
    shrink(part, 1, spills);
    let end = first + 1;
    for (; end < rows.length; end++) {
      showRow(rows[end], true);
      shrink(part, smallest, tooWide);
      if (spills(part)) break;
    }
    if (end < rows.length) showRow(rows[end], false);
    count(end);
    return end;
  },

  prose(part, smallest, start) {
    shrink(part, smallest, spills);
    shrink(part, 1, tooWide);
    part.scrollTop = start;
    const atEnd = part.scrollTop + part.clientHeight >= part.scrollHeight - 1;
    // Pages overlap by a line, so that one cut by the edge is whole on the next.
    const line = parseFloat(getComputedStyle(part).lineHeight);
    return atEnd ? 0 : start + Math.max(line, part.clientHeight - line);
  },

  newest(part, smallest, start) {
    const older = [...part.children].slice(0, -1);
    shrink(part, smallest, tooWide);
    while (older.length && spills(part)) older.shift().hidden = true;
    return FITS.prose(part, smallest, start);
  },
};

function keepFitted(model, root) {
  // For each part, where its page starts and where the next does. A redraw keeps the page, or play would stop the rotation.
  const pages = new WeakMap();
  const parts = () => [...root.querySelectorAll("[data-fit]")];
  const fit = () => {
    if (!root.clientHeight) return;
    for (const node of root.querySelectorAll("[hidden]")) node.hidden = false;
    for (const part of parts()) {
      part.removeAttribute("style");
      delete part.dataset.page;
    }
    for (const part of parts()) {
      const start = pages.get(part)?.start ?? 0;
      pages.set(part, { start, next: FITS[part.dataset.fit](part, root.clientHeight * SMALLEST, start) });
    }
    redrawn.takeRecords();
  };
  const turn = () => {
    const rotating = parts().map((part) => pages.get(part)).filter((page) => page?.start || page?.next);
    for (const page of rotating) page.start = page.next;
    if (rotating.length) fit();
  };
  const redrawn = new MutationObserver(fit);
  redrawn.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  new ResizeObserver(fit).observe(root);
  const timer = setInterval(turn, TURN);
  model.on("destroy", () => clearInterval(timer));
}
