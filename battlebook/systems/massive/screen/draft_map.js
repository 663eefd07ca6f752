// In the builder, terrain can be dragged as well as units. Its keyboard twin is the terrain table.

const extendUnits = extend;
extend = ({ model, root, send }) => {
  extendUnits({ model, root, send });
  root.addEventListener("pointerdown", (down) => {
    const area = down.button === 0 && down.target.closest(".bb-area");
    if (!area) return;
    down.stopPropagation(); // Or a zoomed map would move as well.
    const onMap = ({ clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(area.ownerSVGElement.getScreenCTM().inverse());
    const shift = (event) => ({ east: onMap(event).x - onMap(down).x, south: onMap(event).y - onMap(down).y });
    area.setPointerCapture(down.pointerId);
    area.onpointermove = (event) => (area.style.translate = `${shift(event).east}px ${shift(event).south}px`);
    area.onlostpointercapture = () => (area.onpointermove = area.onpointerup = area.style.translate = null);
    area.onpointerup = (event) => {
      const index = [...root.querySelectorAll(".bb-area")].indexOf(area);
      if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) >= 4) send("shift", { index, ...shift(event) });
    };
  }, true);
};
