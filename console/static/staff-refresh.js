// Keeps a part of a page up to date, for as long as the server gives it a data-refresh in milliseconds.

/** @param {string} id */
async function refresh(id) {
  for (let part = document.getElementById(id); part?.dataset.refresh; part = document.getElementById(id)) {
    await new Promise((wake) => setTimeout(wake, Number(part.dataset.refresh)));
    if (document.hidden) continue;
    const response = await fetch(location.href).catch(() => null);
    if (!response?.ok) continue;
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(id);
    if (!fresh) return; // The session has ended.
    const focused = part.contains(document.activeElement) ? document.activeElement?.id : "";
    part.replaceWith(fresh);
    if (focused) document.getElementById(focused)?.focus();
  }
}

for (const part of document.querySelectorAll("[data-refresh]")) void refresh(part.id);
