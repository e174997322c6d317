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
