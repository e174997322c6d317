// What the page does as a run advances: the status bar, and drawing the results so far.
(() => {
  const gpl = ((window.dash_clientside ??= {}).gpl ??= {});
  const LEAST_PAUSE_MS = 2000;
  const LONGEST_PAUSE_MS = 15000;
  let lastPartialDraw = 0;

  gpl.showStatus = (progress, runId) => {
    const { state, done, total, fraction, label, position, error } =
      progress?.id === runId ? progress : {};
    const tasks = `${done} of ${total} tasks done`;
    const text = {
      queued: position ? `Waiting its turn: number ${position} in the queue` : "Starting",
      running: total ? `${label || "Starting"} (${tasks})` : "Starting",
      cancelled: `Cancelled with ${tasks}. Resuming keeps them.`,
      interrupted: `This run was interrupted with ${tasks}. Resuming keeps them.`,
      failed: `This run failed. ${error}`,
    }[state];
    const active = state === "queued" || state === "running";
    const [cancel, resume] = active ? ["block", "none"] : ["none", "block"];
    return [!text, `card status ${state}`, text ?? "", fraction ?? 0, !active, cancel, resume];
  };

  gpl.redrawWhenBehind = (progress, drawn, drawing) => {
    if (drawing || !progress || progress.id !== drawn?.id || drawn.finished) return;
    const running = progress.state === "running";
    if (progress.done <= drawn.done && progress.state !== "finished") return;
    // Drawing competes with the run for the cores, and each task adds less than the one before.
    const pause = Math.min(Math.max(400 * progress.seconds, LEAST_PAUSE_MS), LONGEST_PAUSE_MS);
    if (running && Date.now() - lastPartialDraw < pause) return;
    if (running) lastPartialDraw = Date.now();
    dash_clientside.set_props("redraw", { data: Date.now() });
  };
})();
