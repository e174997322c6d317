// The Runs page's buttons. An import goes straight to the server, not through a callback's JSON.
(() => {
  const set = (id, props) => window.dash_clientside.set_props(id, props);
  const say = (text, tone) =>
    set("runs-message", { children: text, className: `note ${tone}`, hidden: false });

  async function importRun(file, url, mostBytes) {
    if (file.size > mostBytes) {
      return say(`${file.name} is larger than the limit of ${mostBytes / 1e6} MB.`, "bad");
    }
    say(`Importing ${file.name}…`, "");
    const { id, error } = await fetch(url, { method: "POST", body: file })
      .then((response) => response.json())
      .catch(() => ({ error: "The server, or a proxy in front of it, did not take the file." }));
    if (error) return say(`${file.name}: ${error}`, "bad");
    say(`Imported ${file.name}.`, "good");
    // It keeps its date, so it could be anywhere in the list.
    set("runs-search", { value: id });
    set("runs-changed", { data: Date.now() });
  }

  document.addEventListener("click", ({ target }) => {
    const { run, action } = target.closest("[data-run]")?.dataset ?? {};
    if (run) set("runs-action", { data: { run, action, time: Date.now() } });
    const { import: url, mostBytes } = target.closest("[data-import]")?.dataset ?? {};
    if (url) {
      const input = Object.assign(document.createElement("input"), { type: "file", accept: ".zip" });
      input.onchange = () => importRun(input.files[0], url, Number(mostBytes));
      input.click();
    }
  });
})();
