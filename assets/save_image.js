// The SVG and PNG buttons of a plot, in the app and in reports. The image carries the plot's title.
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-image]");
  if (!button) return;
  const panel = button.closest(".panel");
  const plot = panel.querySelector(".js-plotly-plot");
  const heading = panel.querySelector("h2, h3");
  const format = button.dataset.image;
  const layout = {
    ...plot.layout,
    // innerHTML is the heading with its markup characters escaped, as Plotly needs them.
    title: { text: heading.innerHTML, x: 0.01, y: 1, yanchor: "top", pad: { t: 12 } },
    margin: { ...plot.layout.margin, t: 80 },
  };
  Plotly.downloadImage(
    { data: plot.data, layout },
    {
      format,
      filename: heading.textContent.toLowerCase().replace(/[^a-z0-9]+/g, "-").slice(0, 80),
      width: plot.clientWidth,
      height: plot.clientHeight + 50,
      scale: format === "png" ? 3 : 1,
    },
  );
});
