// Shows the HTML that Python renders, and tells Python what was done to anything with `data-do`.

// Sliders that are ahead of Python, whose answers must not pull them back.
const held = new Set();

// Updates in place, so that focus, scrolling, open details and half-typed text survive.
function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const before = given(old);
  const kept = (name) => name === "open" && old.tagName === "DETAILS";
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name) && !kept(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !kept(name)) old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
  if (given(old) !== before && !held.has(old)) reset(old);
}

function morphChildren(old, fresh) {
  const key = (node) => node?.dataset?.key;
  const nodes = [...fresh.childNodes];
  const wanted = new Set(nodes.map(key));
  for (const node of [...old.childNodes]) if (key(node) && !wanted.has(key(node))) node.remove();
  const keyed = new Map([...old.childNodes].filter(key).map((node) => [key(node), node]));
  nodes.forEach((node, at) => {
    // A keyed element is never rebuilt, whatever comes and goes before it: it may hold what the user has typed.
    const twin = keyed.get(key(node));
    keyed.delete(key(node));
    while (twin && !key(old.childNodes[at])) old.childNodes[at].remove();
    if (twin && twin !== old.childNodes[at]) old.insertBefore(twin, old.childNodes[at]);
    const mine = old.childNodes[at];
    if (mine?.nodeName === node.nodeName && key(mine) === key(node)) {
      if (!mine.isEqualNode(node)) morph(mine, node);
    } else if (mine && !key(mine) && !key(node)) mine.replaceWith(node);
    else old.insertBefore(node, mine ?? null);
  });
  while (old.childNodes.length > nodes.length) old.lastChild.remove();
}

// A control's value as Python last rendered it.
function given(control) {
  if (control.tagName === "SELECT") return (control.querySelector("[selected]") ?? control.options[0])?.value;
  return control.type === "checkbox" ? control.defaultChecked : control.defaultValue;
}

function reset(control) {
  if (control.type === "checkbox") control.checked = given(control);
  else if (given(control) !== undefined && control.type !== "file") control.value = given(control);
}

const valueOf = (control) => (control.type === "checkbox" ? control.checked : control.value);

const battleClass = (el) => [...el.classList].find((name) => name.startsWith("bb-battle-"));

// The nearest box for typed dice of the same battle that is on show, wherever in the notebook it was put.
function diceBox(el) {
  for (let around = el; around; around = around.matches(".jp-Notebook") ? null : around.parentElement) {
    const box = [...around.querySelectorAll(`.${battleClass(el)} .bb-dice input`)].find((input) => input.offsetParent);
    if (box) return box;
  }
  return null;
}

// Checks that the kernel answers, and covers the screen while it does not. Returns a function that stops it.
function takePulse(screen, leads, ping) {
  const cover = Object.assign(document.createElement("div"), { className: "bb-silence" });
  const notice = cover.appendChild(Object.assign(document.createElement("p"), { className: "bb-alarm", role: "alert" }));
  notice.textContent = `The kit is not answering, so nothing here is being played or saved. If it is only busy, this notice will go by itself.

    Otherwise leave full screen and choose Kernel ▸ Restart Kernel and Run All Cells. If JupyterLab has stopped, first start it again with “battlebook lab”. A saved battle comes back as it was.`;
  let [missed, focused] = [0, null];
  const show = (silent) => {
    if (silent === cover.isConnected) return;
    if (silent) focused = screen().contains(document.activeElement) ? document.activeElement : null;
    cover.remove();
    for (const part of screen().children) part.inert = silent;
    screen().classList.toggle("bb-silent", silent);
    if (silent) screen().append(cover);
    else focused?.focus({ preventScroll: true });
  };
  const timer = setInterval(() => {
    if (!leads()) return;
    show(missed >= 3);
    missed++;
    ping(() => {
      missed = 0;
      show(false);
    });
  }, 1500);
  return () => {
    clearInterval(timer);
    show(false);
  };
}

function renderPanel({ model, el }) {
  const root = el.appendChild(document.createElement("div"));
  const alert = Object.assign(document.createElement("button"), { className: "bb-error", title: "Dismiss" });
  const waiting = new Map();
  const screen = () => el.closest(".bb-screen") ?? el;
  // With no table screen round it, a panel belongs with whatever else its cell shows.
  const whole = () => el.closest(".bb-screen, .bb-players") ?? el.closest(".jp-OutputArea-output") ?? el;
  root.className = "bb-body";
  alert.setAttribute("role", "alert");
  el.classList.add("bb-panel");
  // Otherwise a key pressed on one of our controls is a notebook command, such as X to cut the cell.
  el.onkeydown = (event) => void (event.ctrlKey || event.metaKey || event.stopPropagation());
  // JupyterLab cancels Enter in any text box inside a cell, if it gets to see this event.
  el.addEventListener("beforeinput", (event) => event.stopPropagation(), true);

  const post = (message, then) => {
    const id = Math.random();
    waiting.set(id, then);
    try {
      model.send({ id, ...message });
    } catch {
      // The kernel is gone. What was typed is put back, as after a refusal.
      if (message.do) answered({ id, ok: false });
    }
  };
  const send = (name, data, then) => {
    post({ do: name, data }, (...answer) => {
      then?.(...answer);
      warn();
    });
  };
  // When each button or form was used, until Python has answered.
  const busy = new WeakMap();
  const tell = (node, extra, then) => {
    const { do: name, key, rolls, ...data } = node.dataset;
    const box = rolls === undefined ? null : diceBox(el);
    const dice = box?.value ?? "";
    // Cleared at once, so that the next dice can be typed while these are on their way.
    if (box) box.value = "";
    busy.set(node, performance.now());
    send(name, { ...data, ...(rolls === undefined ? extra : { dice }) }, (ok, spare) => {
      busy.delete(node);
      const back = ok ? (spare?.join(" ") ?? dice) : dice;
      if (box && back) box.value = `${back} ${box.value}`.trim();
      // Typing then replaces dice that were refused.
      if (box && !ok && box.value === dice) box.select();
      then?.(ok);
    });
  };
  let scrolled = null;
  const noteScroll = ({ target }) => target.matches(".bb-lines") && (scrolled = target.scrollTop ? target : null);
  root.addEventListener("scroll", noteScroll, true);
  // Pressing a button sends what was being typed. The answer waits, or it could move the button from under the press.
  let [pressed, behind] = [null, false];
  const letGo = () => {
    pressed = clearTimeout(pressed);
    if (behind) draw();
  };
  root.addEventListener("pointerdown", ({ target }) => {
    if (!target.matches("[type=range], select")) pressed ??= setTimeout(letGo, 1000);
  });
  root.addEventListener("pointerup", () => setTimeout(letGo));
  const draw = () => {
    if ((behind = Boolean(pressed))) return;
    const template = document.createElement("template");
    template.innerHTML = model.get("html");
    const newest = () => root.querySelector(".bb-line:last-child");
    const before = newest();
    morphChildren(root, template.content);
    // A log that has been scrolled back returns to its end when a line is added.
    if (scrolled && newest() !== before) scrolled.scrollTop = 0;
    root.dispatchEvent(new Event("drawn"));
  };
  const warn = () => {
    alert.textContent = model.get("error");
    if (alert.textContent) screen().append(alert);
    else alert.remove();
  };
  const answered = ({ id, ok, spare }) => {
    waiting.get(id)?.(ok, spare);
    waiting.delete(id);
  };
  // A message lasts until the next thing is done.
  let pressedAt = -Infinity;
  const dismiss = (event) => {
    const lastPress = pressedAt;
    if (event.type === "pointerdown") pressedAt = event.timeStamp;
    if (!model.get("error") || !screen().contains(event.target) || (event.key ?? "Enter") !== "Enter") return;
    // Not the second half of the double click that raised it.
    if (event.type === "pointerdown" && event.timeStamp - lastPress < 500) return;
    alert.remove();
    model.set("error", "");
    model.save_changes();
  };
  for (const kind of ["pointerdown", "keydown"]) document.addEventListener(kind, dismiss, true);

  // A double click is one click, and so is a second click on a button whose first is still on its way.
  // A key press has no `detail`, so Enter steps as fast as it is pressed.
  const once = (event) => {
    const since = performance.now() - (busy.get(event.target.closest("button")?.closest("[data-do]")) ?? -Infinity);
    if (event.detail > 1 || (event.detail === 1 && since < 5000)) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  root.addEventListener("click", once, true);
  root.addEventListener("click", ({ target }) => {
    if (target.closest("[data-fullscreen]")) {
      return document.fullscreenElement ? document.exitFullscreen() : whole().requestFullscreen();
    }
    const node = target.closest("[data-do]");
    if (!node || node.matches("input, select, textarea, form")) return;
    tell(node, {}, () => {
      const focusLost = !node.isConnected && document.activeElement === document.body;
      const fresh = root.querySelector("[data-fresh] input");
      if (fresh) (fresh.focus(), fresh.select());
      else if (focusLost) screen().querySelector(".bb-next")?.focus({ preventScroll: true });
    });
    // The press is over. Python can answer before the timer says so, and the answer must find its HTML drawn.
    letGo();
  });
  // A moving slider has one message in flight at most, so a slow kernel never falls behind it.
  let [dragged, flying, overtaken] = [null, 0, false];
  const slide = (slider) => {
    overtaken = Boolean(dragged && flying);
    if (overtaken) return;
    flying++;
    tell(slider, { value: slider.value, moving: Boolean(dragged) }, () => {
      if (--flying) return;
      if (overtaken) slide(dragged);
      else if (!dragged) for (const each of held) held.delete(each) && reset(each);
    });
  };
  const release = () => {
    const slider = dragged;
    dragged = null;
    if (slider) slide(slider);
  };
  root.addEventListener("input", ({ target }) => {
    if (!target.matches("[type=range][data-do]")) return;
    held.add((dragged = target));
    slide(target);
  });
  // A slider that is let go where it began fires no `change`.
  root.addEventListener("pointerup", () => setTimeout(release));
  root.addEventListener("change", ({ target }) => {
    if (target.matches("[type=range]")) return release();
    if (!target.matches("[data-do]")) return;
    const value = valueOf(target);
    tell(target, { value }, (ok) => {
      // In a form, what was refused stays, or its button would go on to send the old value.
      if (!ok && !target.form && valueOf(target) === value) reset(target);
    });
  });
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    const controls = [...form.elements].filter((control) => control.name);
    const values = Object.fromEntries(controls.map((control) => [control.name, valueOf(control)]));
    // Cleared at once, so that the next entry can be typed while this one is on its way.
    for (const control of controls) if (!control.closest(".bb-keep")) reset(control);
    tell(form, { values }, (ok) => {
      if (ok) root.querySelector("[data-news]")?.scrollIntoView({ block: "nearest" });
      for (const control of ok ? [] : controls) {
        if (valueOf(control) === given(control)) control[control.type === "checkbox" ? "checked" : "value"] = values[control.name];
      }
    });
  });

  model.on("change:html", draw);
  model.on("change:error", warn);
  model.on("msg:custom", answered);
  draw();
  setTimeout(() => {
    warn();
    if (!screen().onkeydown) {
      screen().onkeydown = el.onkeydown;
      // A tab takes no focus from a click, which would leave a typed number unsent and the keys on a slider.
      screen().addEventListener("pointerdown", ({ target }) => target.closest(".lm-TabBar-tab")?.focus(), true);
    }
    if (root.querySelector("[data-reveal]")) el.parentElement?.scrollIntoView({ block: "end" });
  }, 400);
  // One panel speaks for them all: the one that asks to, or else the first that shows a battle.
  const leads = () => el.contains(whole().querySelector("[data-pulse]") ?? whole().querySelector("[class*=bb-battle-]"));
  const stopPulse = takePulse(whole, leads, (then) => post({}, then));
  const remove = () => {
    alert.remove();
    stopPulse();
    for (const kind of ["pointerdown", "keydown"]) document.removeEventListener(kind, dismiss, true);
  };
  return { root, send, remove };
}

// A subclass's own script may define `extend({ model, root, send })`.
export default {
  render(context) {
    const { root, send, remove } = renderPanel(context);
    if (typeof extend === "function") extend({ model: context.model, root, send });
    return remove;
  },
};
