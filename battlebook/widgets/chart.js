// Keeps one Vega view alive and swaps only its data. The library comes from the kernel, once a page.

function library(model, tries = 30) {
  globalThis.battlebookVega ??= new Promise((resolve, reject) => {
    model.on("msg:custom", (_, [bytes]) => {
      import(URL.createObjectURL(new Blob([bytes], { type: "text/javascript" }))).then(resolve, reject);
    });
    model.send("library");
    // The widget that asked may be closed, or its kernel restarted, before the answer comes.
    setTimeout(reject, 10000);
  });
  return globalThis.battlebookVega.catch(() => {
    globalThis.battlebookVega = null;
    return tries > 1 ? library(model, tries - 1) : Promise.reject(new Error("The kernel sent no chart library"));
  });
}

function render({ model, el }) {
  const holder = el.appendChild(document.createElement("div"));
  let [view, shown, behind] = [null, false, false];
  let queue = library(model);
  el.classList.add("bb-chart");

  const rows = () => model.get("rows").map((row) => ({ ...row }));
  // The size last seen. Measuring later could find the page hidden, as it is for a moment when the theme changes.
  let size = { width: 300, height: 200 };
  const then = (work) => (queue = queue.then(work).catch(console.error));
  const embed = async () => {
    view?.finalize();
    const spec = { ...structuredClone(model.get("spec")), ...size, autosize: { type: "fit", contains: "padding", resize: true } };
    if (model.get("rows").length) spec.datasets = { ...spec.datasets, rows: rows() };
    ({ view } = await globalThis.vegaEmbed(holder, spec, { actions: false, renderer: "svg" }));
  };
  const swap = () => {
    // An open tooltip would outlive its mark.
    document.getElementById("vg-tooltip-element")?.classList.remove("visible");
    // A chart that is out of sight catches up when it is shown.
    behind = !shown;
    return shown && view.data("rows", rows()).runAsync();
  };
  const resize = async () => {
    if (shown) await view.width(size.width).height(size.height).runAsync();
    if (behind) await swap();
  };
  const observer = new ResizeObserver(([{ contentRect }]) => {
    shown = contentRect.width > 0;
    if (shown) size = { width: el.clientWidth, height: el.clientHeight || size.height };
    then(resize);
  });

  // In full screen, only what is inside the screen shows.
  el.addEventListener("pointermove", () => {
    const tooltip = document.getElementById("vg-tooltip-element");
    const home = document.fullscreenElement ?? document.body;
    if (tooltip && tooltip.parentElement !== home) home.append(tooltip);
  });
  model.on("change:spec", () => then(embed));
  model.on("change:rows", () => then(swap));
  then(embed);
  observer.observe(el);
  return () => {
    observer.disconnect();
    view?.finalize();
  };
}

export default { render };
