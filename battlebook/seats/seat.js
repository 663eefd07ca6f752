// A seat or a TV. It shows the HTML that it is sent, and sends back the ticket of whatever is pressed.

const PULSE = 4000; // Milliseconds between two checks that the table is there.
const RETRY = 1500;
const part = (id) => document.getElementById(id);
const page = document.querySelector("main");
const link = location.href.replace(/\/?([?#].*)?$/, "");
let socket = null;
let unanswered = 0;
let retry = null;

// Nothing can be pressed on a screen that may be out of date, and nothing is kept to be sent later.
function setTrouble(text) {
  part("trouble").textContent = text;
  part("own").inert = Boolean(text);
}

function refuse(text) {
  part("refusal").textContent = text;
  clearTimeout(refuse.timer);
  refuse.timer = setTimeout(() => (part("refusal").textContent = ""), 6000);
}

function show(parts) {
  const status = () => document.querySelector("[data-status]")?.dataset.status;
  const before = status();
  for (const [id, html] of Object.entries(parts)) {
    const fresh = document.createElement("template");
    fresh.innerHTML = html;
    morphChildren(part(id), fresh.content);
  }
  document.body.classList.toggle("bb-watching", Boolean(document.querySelector(".bb-tv")));
  part("common").classList.toggle("bb-players", Boolean(document.querySelector(".bb-tv")));
  document.title = document.querySelector("h2")?.textContent ?? "battlebook";
  if (status() === "thinking" && before !== "thinking") navigator.vibrate?.(150);
}

function hangUp() {
  clearTimeout(retry);
  if (socket) socket.onmessage = socket.onclose = null;
  socket?.close();
  socket = null;
}

function lost(text = "Looking for the table…") {
  hangUp();
  setTrouble(text);
  retry = setTimeout(connect, RETRY);
}

function connect() {
  hangUp();
  unanswered = 0;
  const mine = (socket = new WebSocket(`${link.replace(/^http/, "ws")}/socket`));
  mine.onmessage = ({ data }) => {
    const { parts, refused } = JSON.parse(data);
    unanswered = 0;
    if (parts) (show(parts), setTrouble(""));
    if (refused === undefined) return;
    refuse(refused);
    for (const node of document.querySelectorAll("[aria-busy]")) node.removeAttribute("aria-busy");
  };
  mine.onclose = async () => {
    lost(part("trouble").textContent || undefined);
    const found = await fetch(link, { method: "HEAD" }).catch(() => null);
    if (found?.status !== 404) return;
    hangUp();
    show({ own: "", common: "", picture: "" });
    setTrouble("This link is no longer in use. Ask the GM for a new one.");
  };
}

function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

// A phone that has slept may hold a socket that only seems to be open.
function wake() {
  if (document.hidden) return;
  setTrouble("Looking for the table…");
  connect();
}

setInterval(() => socket && (unanswered++ > 1 ? lost() : send({})), PULSE);
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);

function answer(node, typed = "") {
  node.setAttribute("aria-busy", "true");
  send({ ticket: node.dataset.ticket, typed });
}

page.addEventListener("click", ({ target, detail }) => {
  const pressed = target.closest("button[data-ticket]");
  const rule = target.closest("[data-rule]")?.dataset.rule;
  if (pressed && detail < 2 && !pressed.matches("[aria-busy]")) answer(pressed);
  if (rule) {
    part("rule").firstElementChild.innerHTML = document.querySelector(`[data-text="${CSS.escape(rule)}"]`).innerHTML;
    part("rule").showModal();
  }
  if (target.closest("[data-zoom]")) document.body.classList.toggle("bb-zoomed");
  if (target.closest("[data-fullscreen]") && detail < 2) {
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();
  }
});
page.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!event.target.matches("[aria-busy]")) answer(event.target, event.target.querySelector("input").value);
});
part("rule").addEventListener("click", () => part("rule").close());
part("refusal").addEventListener("click", () => refuse(""));

keepFitted({ on() {} }, part("common"));
connect();
