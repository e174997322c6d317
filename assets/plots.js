// Draws every element that has a `data-figure`, in the app and in reports: those on the screen
// first, and again only if the figure or the size changes. dcc.Graph would draw all of a tab's
// plots before showing any, and each of them afresh on every redraw.
window.gplPlots = (() => {
  const PAINT_EVERY_MS = 60;
  const drawnAs = new Map();
  const waiters = [];
  let drawing = false;

  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const wanted = (plot) => [plot.dataset.figure, plot.clientWidth, plot.clientHeight];
  const isStale = (plot) => wanted(plot).some((part, at) => part !== drawnAs.get(plot)?.[at]);
  const stalePlots = () => [...document.querySelectorAll("[data-figure]")].filter(isStale);

  function isOnScreen(plot) {
    const { top, bottom } = plot.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  async function draw(plot) {
    const isNew = !drawnAs.has(plot);
    drawnAs.set(plot, wanted(plot));
    const [figure, width, height] = drawnAs.get(plot);
    const { data, layout, config } = JSON.parse(figure);
    await Plotly.react(plot, data, { ...layout, width, height }, config);
    if (!isNew) return;
    plot.on("plotly_click", ({ points }) => {
      plot.dispatchEvent(new CustomEvent("plotclick", { bubbles: true, detail: points[0] }));
    });
  }

  async function drawAll() {
    let lastPaint = performance.now();
    for (let stale; (stale = stalePlots()).length; ) {
      const urgent = stale.find(isOnScreen);
      if (!urgent) waiters.splice(0).forEach((wake) => wake());
      if (!window.Plotly) await gplLibrary("plotly");
      else await draw(urgent ?? stale[0]).catch(console.error).finally(markBusy);
      const lastOnScreen = urgent && !stalePlots().some(isOnScreen);
      if (lastOnScreen || performance.now() - lastPaint > PAINT_EVERY_MS) {
        await painted();
        lastPaint = performance.now();
      }
    }
    waiters.splice(0).forEach((wake) => wake());
    drawing = false;
  }

  function markBusy() {
    for (const plot of document.querySelectorAll("[data-figure]")) plot.ariaBusy = isStale(plot);
  }

  function refresh() {
    for (const plot of drawnAs.keys()) {
      if (plot.isConnected && plot.dataset.figure) continue;
      drawnAs.delete(plot);
      Plotly.purge(plot);
    }
    markBusy();
    if (drawing) return;
    drawing = true;
    drawAll().catch(() => (drawing = false));
  }

  const holdsPlot = (node) => node.matches?.("[data-figure], :has([data-figure])");
  const concernsPlots = ({ type, addedNodes, removedNodes }) =>
    type === "attributes" || [...addedNodes, ...removedNodes].some(holdsPlot);
  new MutationObserver((changes) => changes.some(concernsPlots) && refresh()).observe(document, {
    subtree: true,
    childList: true,
    attributeFilter: ["data-figure"],
  });
  new ResizeObserver(refresh).observe(document.documentElement);

  const onScreenDrawn = () =>
    new Promise((wake) => {
      waiters.push(wake);
      refresh();
    });
  return { onScreenDrawn };
})();
