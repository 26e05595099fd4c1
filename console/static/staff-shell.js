// What every staff page has: the palette, and times in the reader's own zone.

import "./staff-palette.js";

const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function localize() {
  for (const time of document.querySelectorAll("time")) {
    if (!time.textContent?.endsWith("UTC")) continue;
    time.title = time.textContent;
    time.textContent = format.format(new Date(time.dateTime));
  }
}

localize();
new MutationObserver(localize).observe(document.body, { childList: true, subtree: true });

for (const zone of document.querySelectorAll("[data-zone]")) zone.textContent = format.resolvedOptions().timeZone;

// A typed time has no zone, so the instant that it means here goes with it.
document.addEventListener("formdata", (event) => {
  if (!(event instanceof FormDataEvent) || !(event.target instanceof HTMLFormElement)) return;
  for (const input of event.target.querySelectorAll("input")) {
    const { instant } = input.dataset;
    if (instant && input.value) event.formData.set(instant, new Date(input.value).toISOString());
  }
});

const sidebar = document.querySelector(".sidebar > nav");
const current = sidebar?.querySelector("[aria-current]");
if (sidebar && current && current.getBoundingClientRect().bottom > sidebar.getBoundingClientRect().bottom) {
  sidebar.scrollTop = current.getBoundingClientRect().top - innerHeight / 2;
}
