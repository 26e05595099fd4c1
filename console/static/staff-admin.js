// Marks the balance settings that were changed, and copies a link or a secret that is shown once.

const dials = [...document.querySelectorAll(".dial")].flatMap((row) => {
  const [was, typed] = row.querySelectorAll("input");
  return was && typed ? [{ row, was, typed, reset: row.querySelector("button") }] : [];
});

function mark() {
  let turned = 0;
  for (const { row, was, typed, reset } of dials) {
    if (row.classList.toggle("turned", typed.value.trim() !== was.value)) turned++;
    if (reset) reset.hidden = typed.value.trim() === reset.dataset.value;
  }
  const status = document.querySelector("#turned");
  if (status) status.textContent = turned ? `${turned} changed` : "";
}

for (const { typed, reset } of dials) {
  typed.addEventListener("input", mark);
  reset?.addEventListener("click", (event) => {
    event.preventDefault();
    typed.value = reset.dataset.value ?? "";
    typed.focus();
    mark();
  });
}
mark();

const link = document.querySelector("#link");
const copy = document.querySelector("#copy");
// A page on plain HTTP has no clipboard, unless it comes from this machine.
if (link && copy instanceof HTMLButtonElement && navigator.clipboard) {
  copy.hidden = false;
  copy.focus();
  copy.addEventListener("click", async () => {
    await navigator.clipboard.writeText(link.textContent ?? "");
    copy.textContent = "Copied";
  });
}
