// The browser's half of web/manager.py. Dash stops polling for good after one failed request, so
// this attaches again after a silence. That also notices when someone else resumes a stopped run.
(() => {
  const SILENCE_MILLISECONDS = 3000;
  let watching = false;
  let lastHeard = 0;

  async function reattach() {
    if (!watching || Date.now() - lastHeard < SILENCE_MILLISECONDS) return;
    lastHeard = Date.now();
    const config = JSON.parse(document.getElementById("_dash-config").textContent);
    const answering = await fetch(`${config.requests_pathname_prefix}healthz`).then(
      (response) => response.ok,
      () => false,
    );
    window.dash_clientside.set_props("run-offline", { hidden: answering });
    if (answering) window.dash_clientside.set_props("run-retry", { data: Date.now() });
  }

  function relay(heard, runId, shown) {
    const unchanged = window.dash_clientside.no_update;
    lastHeard = Date.now();
    if (!runId || heard?.id !== runId) {
      watching = Boolean(runId);
      return shown && shown.id !== runId ? null : unchanged;
    }
    const { poll, ...progress } = heard;
    watching = !["finished", "missing"].includes(progress.state);
    return JSON.stringify(progress) === JSON.stringify(shown) ? unchanged : progress;
  }

  window.dash_clientside = { ...window.dash_clientside, follow: { relay } };
  setInterval(reattach, 500);
})();
