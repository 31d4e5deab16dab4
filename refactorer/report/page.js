async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A mail client's preview has no clipboard API.
    const area = Object.assign(document.createElement("textarea"), { value: text });
    document.body.append(area);
    area.select();
    const isCopied = document.execCommand("copy");
    area.remove();
    return isCopied;
  }
}

document.addEventListener("click", async ({ target }) => {
  if (target.matches("a[href^='#']")) document.querySelector(target.hash).open = true;
  if (target.dataset.copy !== undefined) {
    target.textContent = (await copy(target.dataset.copy)) ? "Copied" : "Could not copy";
    setTimeout(() => (target.textContent = "Copy"), 1500);
  }
});
