// Copies the recap, or its chart, for pasting into a chat.

async function copy(button) {
  const recap = button.closest(".bb-recap");
  if (button.dataset.copy === "text") return navigator.clipboard.writeText(recap.querySelector("p").textContent);
  const bytes = Uint8Array.from(atob(recap.querySelector("img").src.split(",")[1]), (letter) => letter.charCodeAt(0));
  return navigator.clipboard.write([new ClipboardItem({ "image/png": new Blob([bytes], { type: "image/png" }) })]);
}

function extend({ root }) {
  root.addEventListener("click", async ({ target }) => {
    if (!target.matches("[data-copy]")) return;
    const label = target.textContent;
    target.textContent = await copy(target).then(() => "Copied", () => "Use the file below");
    setTimeout(() => (target.textContent = label.startsWith("Copy the") ? label : target.textContent), 2000);
  });
}
