// Stands in for Dash's AG Grid, which loads once the plots on the screen are drawn and then fills
// itself in over several frames. Until it has, its place is kept and marked as busy.
(() => {
  const isDrawn = (holder) =>
    holder.querySelector("[role=columnheader]") && holder.querySelector("[role=gridcell]");
  let library = {};

  function AgGrid(props) {
    const holder = React.useRef();
    const [loaded, setLoaded] = React.useState(false);
    React.useEffect(() => {
      const element = holder.current;
      const watcher = new MutationObserver(() => (element.ariaBusy = !isDrawn(element)));
      watcher.observe(element, { subtree: true, childList: true });
      gplPlots.onScreenDrawn().then(() => gplLibrary("grid")).then(() => setLoaded(true));
      return () => watcher.disconnect();
    }, []);
    const grid = loaded && React.createElement(library.AgGrid, props);
    return React.createElement("div", { ref: holder, "aria-busy": true, style: props.style }, grid);
  }

  Object.defineProperty(window, "dash_ag_grid", {
    get: () => ({ ...library, AgGrid }),
    set: (given) => given.AgGrid === AgGrid || (library = given),
  });
})();
