// Plotly and AG Grid take longer to start than the rest of the page, so each is fetched when it is
// nearly needed. This runs first, from the page's head, which holds their addresses.
window.gplLibrary = (() => {
  const addresses = document.currentScript.dataset;
  const loading = {};
  const load = (name) =>
    (loading[name] ??= new Promise((resolve, reject) => {
      const script = document.createElement("script");
      Object.assign(script, { src: addresses[name], onload: resolve, onerror: reject });
      document.head.append(script);
    }).catch((error) => {
      delete loading[name];
      throw error;
    }));

  // A link to a run needs Plotly at once. Elsewhere both load while the user reads.
  const loadBoth = () => load("plotly").then(() => load("grid"));
  if (new URLSearchParams(location.search).has("run")) load("plotly");
  else addEventListener("load", () => setTimeout(loadBoth, 700));
  return load;
})();
