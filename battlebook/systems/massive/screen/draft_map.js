// Drawing on the builder's map. This follows the pointer; Python makes terrain of the points.

// In pixels.
const SLIP = 4; // A press that moves less is a click.
const STROKE = 14; // With a pen, a press must move this far to be a drag.
const SAME = 9; // A click this near to a point is on it.

const MOST_PICTURE_BYTES = 3_000_000; // As in engine/picture.py.
const LONGEST_PICTURE = 3000;

const pathOf = (points) => points.map(([x, y], at) => `${at ? "L" : "M"}${x} ${y}`).join("");
const apart = ([x, y], [u, v]) => Math.hypot(x - u, y - v);
const onMap = (svg, { clientX, clientY }) => {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
  return [x, y];
};

function boxOf([x, y], [u, v], oval) {
  const arc = `A${Math.abs(u - x) / 2} ${Math.abs(v - y) / 2} 0 1 0`;
  const middle = (y + v) / 2;
  return oval ? `M${x} ${middle}${arc} ${u} ${middle}${arc} ${x} ${middle}` : `M${x} ${y}H${u}V${v}H${x}z`;
}

// Follows one press to its end. `ended` is not called if the press is lost.
function drag(node, down, moved, ended, tidy) {
  node.setPointerCapture(down.pointerId);
  node.onpointermove = moved;
  node.onpointerup = (up) => ended(up, Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY));
  node.onlostpointercapture = () => {
    node.onpointermove = node.onpointerup = null;
    tidy?.();
  };
}

// A picture as a scenario can hold it. One that is too large, or of another kind, is made into a smaller JPEG.
async function readPicture(file) {
  const image = await createImageBitmap(file).catch(() => null);
  if (!image) return {};
  const size = { wide: image.width, high: image.height };
  if (file.size <= MOST_PICTURE_BYTES && /^image\/(png|jpeg|gif|webp)$/.test(file.type)) {
    const reader = new FileReader();
    await new Promise((done) => ((reader.onloadend = done), reader.readAsDataURL(file)));
    return { image: reader.result, ...size };
  }
  for (let times = Math.min(1, LONGEST_PICTURE / Math.max(size.wide, size.high)); ; times *= 0.8) {
    const canvas = Object.assign(document.createElement("canvas"), { width: size.wide * times, height: size.high * times });
    const brush = Object.assign(canvas.getContext("2d"), { fillStyle: "white" });
    brush.fillRect(0, 0, canvas.width, canvas.height);
    brush.drawImage(image, 0, 0, canvas.width, canvas.height);
    const address = canvas.toDataURL("image/jpeg", 0.85);
    if (address.length <= MOST_PICTURE_BYTES) return { image: address, ...size };
  }
}

function takePictures(root, send) {
  const take = async (file) => file && send("picture", await readPicture(file));
  root.addEventListener("change", async ({ target }) => {
    if (!target.matches("[data-picture]")) return;
    await take(target.files[0]);
    target.value = ""; // So that the same file can be picked again.
  });
  for (const kind of ["dragover", "drop"]) {
    root.addEventListener(kind, (event) => {
      event.preventDefault();
      event.stopPropagation();
      if (kind === "drop") take(event.dataTransfer.files[0]);
    });
  }
}

// The top layer is the only way out of a notebook's cell that needs no leave from the browser.
function fillScreen(root) {
  const panel = root.parentElement;
  const follow = () => {
    const drawing = Boolean(root.querySelector(".bb-easel"));
    if (!panel.isConnected || drawing === Boolean(panel.popover)) return;
    panel.popover = drawing ? "manual" : null;
    if (drawing) panel.showPopover();
    root.querySelector(drawing ? ".bb-tool :checked" : "[data-do=open]").focus({ preventScroll: true });
  };
  root.addEventListener("drawn", follow);
  setTimeout(follow, 400);
}

function zoomByWheel(root, send) {
  let last = 0;
  const turned = (event) => {
    const svg = root.querySelector(".bb-easel") && event.target.closest(".bb-field > svg");
    if (!svg || !event.deltaY) return;
    event.preventDefault();
    if (event.timeStamp - last < 300) return;
    last = event.timeStamp;
    const [x, y] = onMap(svg, event);
    send("zoom", { by: -Math.sign(event.deltaY), x, y });
  };
  root.addEventListener("wheel", turned, { passive: false });
}

// The Move tool: areas, and the handles of the selected one.
function reshape(root, send, isMoving) {
  const indexOf = (area) => [...root.querySelectorAll(".bb-area")].indexOf(area);
  const named = ({ dataset }) => ({ does: dataset.does, number: Number(dataset.number) });

  const dragArea = (area, down) => {
    const svg = area.ownerSVGElement;
    const shift = (event) => onMap(svg, event).map((feet, axis) => feet - onMap(svg, down)[axis]);
    const moved = (event) => (area.style.translate = shift(event).map((feet) => `${feet}px`).join(" "));
    const ended = (up, pixels) => {
      const [east, south] = shift(up);
      send(...(pixels < SLIP ? ["select", { index: indexOf(area) }] : ["shift", { index: indexOf(area), east, south }]));
    };
    drag(area, down, moved, ended, () => area.removeAttribute("style"));
  };
  const dragHandle = (handle, down) => {
    const [svg, lead] = [handle.ownerSVGElement, root.querySelector(".bb-lead")];
    const moved = (event) => {
      const to = onMap(svg, event);
      const lines = JSON.parse(handle.dataset.neighbours).filter((point) => apart(point, from) > 1);
      handle.style.translate = `${to[0] - from[0]}px ${to[1] - from[1]}px`;
      lead.setAttribute("d", lines.map((point) => pathOf([point, to])).join(""));
    };
    const from = [handle.cx.baseVal.value, handle.cy.baseVal.value];
    const ended = (up, pixels) => {
      const [x, y] = onMap(svg, up);
      if (pixels >= SLIP) send("pull", { ...named(handle), x, y });
    };
    drag(handle, down, moved, ended, () => (handle.removeAttribute("style"), lead.removeAttribute("d")));
  };

  const pressed = (down) => {
    const part = down.button === 0 && isMoving() && down.target.closest(".bb-area, .bb-handle, .bb-token, svg");
    if (!part || part.matches(".bb-token")) return;
    if (part.matches("svg")) return root.querySelector(".bb-handle, .bb-measure") && send("select", {});
    down.stopPropagation(); // Or a zoomed map would move as well.
    (part.matches(".bb-area") ? dragArea : dragHandle)(part, down);
  };
  root.addEventListener("pointerdown", pressed, true);
  root.addEventListener("dblclick", ({ target }) => {
    if (target.matches(".bb-handle.bb-corner")) send("straighten", { number: named(target).number });
  });
  root.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const [east, south] = (ARROWS[key] ?? []).map((way) => way * (event.shiftKey ? 2 : 10));
    const erasing = key === "Delete" || key === "Backspace";
    if (target.matches(".bb-corner") && erasing) send("straighten", { number: named(target).number });
    else if (target.matches(".bb-handle") && key in ARROWS) {
      send("pull", { ...named(target), x: target.cx.baseVal.value + east, y: target.cy.baseVal.value + south });
    } else if (target.matches(".bb-area") && key in ARROWS) send("shift", { index: indexOf(target), east, south });
    else if (target.matches(".bb-area") && key === "Enter") send("select", { index: indexOf(target) });
    else if (erasing && target.closest("svg") && isMoving()) send("remove", {});
    else return;
    event.preventDefault();
  });
}

// Every other tool. The tool and the line under way are kept here, so that no click has to wait for Python.
function sketch(root, send) {
  let tool = null; // The radio button.
  let points = [];
  let [pointer, dragging] = [null, false];
  const svg = () => root.querySelector(".bb-field > svg");
  const stroke = () => (tool?.isConnected ? tool.dataset.stroke : "move");
  const isOn = (point, other) => apart(point, other) * svg().getScreenCTM().a < SAME;

  const paint = () => {
    root.dataset.stroke = stroke();
    const line = points.length && pointer ? [...points, pointer] : points;
    const boxed = dragging && ["oval", "box"].includes(stroke());
    const d = boxed ? boxOf(points[0], pointer, stroke() === "oval") : pathOf(line);
    const [band, lead, dots, label] = root.querySelector(".bb-pencil").children;
    setAll(band, { d, "stroke-width": stroke() === "line" ? tool.dataset.width : 0 });
    setAll(lead, { d });
    setAll(dots, { d: dragging ? "" : points.map(([x, y]) => `M${x} ${y}h0`).join("") });
    label.textContent = line.length > 1 && stroke() === "scale" ? `now ${Math.round(apart(line[0], pointer))} ft` : "";
    if (pointer) setAll(label, { transform: `translate(${pointer}) scale(${svg().dataset.pixel}) translate(0 -10)` });
    root.querySelector("[data-undo]")?.classList.toggle("bb-ready", points.length > 0);
  };
  const cancel = () => {
    [points, dragging] = [[], false];
    paint();
  };
  const finish = () => {
    const least = { gap: 1, line: 2, scale: 2 }[stroke()] ?? (dragging ? 2 : 3);
    const focusAsked = () => root.querySelector("[data-asks]")?.focus();
    if (points.length >= least && stroke() === "scale") send("mark", { points }, focusAsked);
    else if (points.length >= least) send("draw", { pen: tool.value, points, dragged: dragging });
    cancel();
  };
  const click = (point) => {
    if (points.length > 2 && isOn(point, points[0])) points.push(points[0]);
    else if (!points.length || !isOn(point, points.at(-1))) {
      points.push(point);
      if (stroke() !== "gap" && !(stroke() === "scale" && points.length === 2)) return paint();
    }
    finish();
  };
  const undo = () => {
    if (points.length) (points.pop(), paint());
    else send("undo", {});
  };

  let released = { timeStamp: -Infinity };
  const pressed = (down) => {
    if (down.button !== 0 || stroke() === "move" || !svg().contains(down.target)) return;
    down.stopPropagation();
    // The second half of a double click that has just ended a line, or set a gate, begins nothing.
    const again = down.timeStamp - released.timeStamp < 500 && isOn(onMap(svg(), down), onMap(svg(), released));
    if (again && !points.length) return;
    const start = onMap(svg(), down);
    const trail = [start];
    const moved = (event) => {
      trail.push((pointer = onMap(svg(), event)));
      const far = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) >= STROKE;
      dragging ||= far && !points.length && stroke() !== "gap";
      if (dragging) points = stroke() === "line" ? trail : [start, pointer];
      paint();
    };
    const ended = (up) => {
      released = up;
      if (!dragging) return click(start);
      if (stroke() === "line" && isOn(pointer, start)) points.push(start);
      finish();
    };
    drag(svg(), down, moved, ended, () => dragging && cancel());
  };
  root.addEventListener("pointerdown", pressed, true);
  root.addEventListener("pointermove", (event) => {
    if (!points.length || dragging) return;
    pointer = onMap(svg(), event);
    paint();
  });
  root.addEventListener("change", ({ target }) => {
    if (!target.matches(".bb-tool [type=radio]")) return;
    finish();
    tool = target;
    paint();
  });
  const clicked = (event) => {
    if (event.target.matches("[data-do=close]")) finish();
    if (!event.target.matches("[data-undo]")) return;
    event.stopPropagation();
    if (event.detail < 2) undo();
  };
  root.addEventListener("click", clicked, true);
  root.addEventListener("keydown", (event) => {
    const typing = event.target.matches("input:not([type=radio])");
    if (!root.querySelector(".bb-easel") || (typing && event.key !== "Escape")) return;
    const command = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (command === "y" || (command === "z" && event.shiftKey)) send("redo", {});
    else if (command === "z" || (event.key === "Backspace" && points.length)) undo();
    else if (event.key === "Enter" && points.length) finish();
    else if (event.key === "Escape" && points.length) cancel();
    else if (event.key === "Escape") (root.querySelector("[data-stroke=move]").click(), send("select", {}));
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  root.addEventListener("drawn", paint);
  paint();
  return () => stroke() === "move";
}

const extendUnits = extend;
extend = ({ model, root, send }) => {
  extendUnits({ model, root, send });
  fillScreen(root);
  takePictures(root, send);
  zoomByWheel(root, send);
  reshape(root, send, sketch(root, send));
};
