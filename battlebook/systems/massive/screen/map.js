// Dragging and its keyboard twin. Python decides whether a move is legal.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function setAll(node, values) {
  for (const [name, value] of Object.entries(values)) node.setAttribute(name, value);
  return node;
}

// The image lives outside the part that is redrawn, and the map refers to it.
function holdPicture(model, root) {
  const make = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const holder = root.parentElement.appendChild(setAll(make("svg"), { width: 0, height: 0, style: "position: absolute" }));
  const show = () => holder.replaceChildren(setAll(make("image"), { ...model.get("picture"), preserveAspectRatio: "none" }));
  model.on("change:picture", show);
  show();
}

// Keeps the acting unit in view on a long initiative track.
function followTrack(root) {
  const follow = () => {
    const now = root.querySelector(".bb-track [aria-current]");
    if (now) now.parentElement.scrollTop = now.offsetTop - now.offsetHeight - 1;
  };
  root.addEventListener("drawn", follow);
  requestAnimationFrame(follow);
}

// A marker and a token are different elements, so the keyboard is handed from one to the other.
function keepFocus(root) {
  let unit = null;
  root.addEventListener("keydown", ({ target }) => (unit = target.dataset.unit), true);
  root.addEventListener("drawn", () => {
    if (unit && document.activeElement === document.body) {
      [...root.querySelectorAll(".bb-token")].find((token) => token.dataset.unit === unit)?.focus();
    }
    unit = null;
  });
}

// A zoomed map is moved by dragging its ground, or by the arrows on a zoom button.
function pan(root, send) {
  root.addEventListener("pointerdown", (down) => {
    const map = down.button === 0 && !down.target.closest(".bb-token") && down.target.closest(".bb-zoomed");
    if (!map) return;
    const { x, y, width, height } = map.viewBox.baseVal;
    const scale = map.getScreenCTM().a;
    const shift = ({ clientX, clientY }) => ({ east: (down.clientX - clientX) / scale, south: (down.clientY - clientY) / scale });
    const look = ({ east, south }) => map.setAttribute("viewBox", `${x + east} ${y + south} ${width} ${height}`);
    map.setPointerCapture(down.pointerId);
    map.onpointermove = (event) => look(shift(event));
    map.onlostpointercapture = () => {
      map.onpointermove = map.onpointerup = null;
      look({ east: 0, south: 0 });
    };
    map.onpointerup = (event) => send("pan", shift(event));
  });
  root.addEventListener("keydown", (event) => {
    const map = event.key in ARROWS && event.target.closest(".bb-zoom") && root.querySelector(".bb-zoomed");
    if (!map) return;
    event.preventDefault();
    const [east, south] = ARROWS[event.key].map((way) => (way * map.viewBox.baseVal.height) / 3);
    send("pan", { east, south });
  });
}

function extend({ model, root, send }) {
  holdPicture(model, root);
  keepFocus(root);
  pan(root, send);
  followTrack(root);
  let held = null; // The token being moved, and where to, once it has left its place.
  const svg = () => root.querySelector("svg");

  const aim = (x, y) => {
    Object.assign(held, { x, y });
    const { fromX = held.token.dataset.x, fromY = held.token.dataset.y } = held.token.dataset;
    const ghost = root.querySelector(".bb-ghost");
    ghost.classList.add("bb-held");
    setAll(ghost.querySelector("line"), { x1: fromX, y1: fromY, x2: x, y2: y });
    setAll(ghost.querySelector("g"), { transform: `translate(${x} ${y}) scale(${svg().dataset.pixel})` });
    ghost.querySelector("text").textContent = `${Math.round(Math.hypot(x - fromX, y - fromY))} ft`;
  };
  const cancel = () => {
    held = null;
    root.querySelector(".bb-ghost").classList.remove("bb-held");
  };
  const drop = (onto = "") => {
    const { token, x, y } = held;
    const { unit } = token.dataset;
    cancel();
    if (x === undefined) send("target", { unit });
    else send("move", { unit, x: Math.round(x), y: Math.round(y), onto });
  };

  root.addEventListener("pointerdown", (event) => {
    const token = event.button === 0 && event.target.closest(".bb-token");
    if (!token) return;
    held = { token, down: [event.clientX, event.clientY] };
    token.setPointerCapture(event.pointerId);
  });
  root.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!held?.down || (held.x === undefined && Math.hypot(clientX - held.down[0], clientY - held.down[1]) < 4)) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg().getScreenCTM().inverse());
    aim(x, y);
  });
  root.addEventListener("pointerup", ({ clientX, clientY }) => {
    if (held?.down) drop(document.elementFromPoint(clientX, clientY)?.closest(".bb-token")?.dataset.unit);
  });
  root.addEventListener("pointercancel", cancel);
  root.addEventListener("focusout", () => held && !held.down && cancel());
  root.addEventListener("keydown", (event) => {
    const token = event.target.closest(".bb-token");
    if (!token || !(event.key in ARROWS || ["Enter", " ", "Escape"].includes(event.key))) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape") return cancel();
    held ??= { token };
    if (!(event.key in ARROWS)) return drop();
    const [east, south] = ARROWS[event.key].map((way) => way * (event.shiftKey ? 10 : 50));
    aim((held.x ?? Number(token.dataset.x)) + east, (held.y ?? Number(token.dataset.y)) + south);
  });
}
