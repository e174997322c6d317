// dcc.Upload drops a file that is too large without a word, so say so here.
for (const type of ["change", "drop"]) {
  document.addEventListener(type, (event) => {
    const editor = event.target.closest?.(".table-editor");
    const file = (event.dataTransfer ?? event.target).files?.[0];
    if (editor && file) {
      editor.querySelector(".table-too-large").hidden = file.size <= Number(editor.dataset.mostBytes);
    }
  }, true);
}

// A correction takes a trip to the server. Run waits for it, or a bound just typed would be lost.
{
  const SETTLING_MS = 250;
  let lastTouched = -Infinity;
  const unsettled = () => {
    if (document.querySelector("#table-cards.busy")) lastTouched = performance.now();
    return performance.now() - lastTouched < SETTLING_MS;
  };
  for (const type of ["focusout", "change"]) {
    document.addEventListener(type, (event) => {
      if (event.target.closest?.("#table-cards")) lastTouched = performance.now();
    }, true);
  }
  document.addEventListener("click", (event) => {
    const run = event.target.closest?.("#run");
    if (!run || !unsettled()) return;
    event.stopPropagation();
    const pressWhenSettled = () => (unsettled() ? setTimeout(pressWhenSettled, 50) : run.click());
    pressWhenSettled();
  }, true);
}
