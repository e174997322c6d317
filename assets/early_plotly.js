// Dash fetches Plotly only once a figure has arrived. On a link to a run it is fetched at once,
// and elsewhere while the user reads. dcc.Graph waits on whatever `window.Plotly` holds.
(() => {
  const { requests_pathname_prefix: prefix } = JSON.parse(
    document.getElementById("_dash-config").textContent,
  );
  const fetchPlotly = () => {
    window.Plotly ??= new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = `${prefix}_dash-component-suites/plotly/package_data/plotly.min.js`;
      script.onload = resolve;
      script.onerror = reject;
      document.head.append(script);
    });
  };
  if (new URLSearchParams(location.search).has("run")) fetchPlotly();
  else addEventListener("load", () => setTimeout(fetchPlotly, 700));
})();
