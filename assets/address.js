// The address is the one home of what is on show, so links, reloads, Back and Forward all agree.
(() => {
  const gpl = ((window.dash_clientside ??= {}).gpl ??= {});
  const same = (a, b) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);

  function visit(href) {
    if (new URL(href, location.href).href === location.href) return;
    history.pushState({}, "", href);
    // dcc.Location listens for this, as it does for dcc.Link.
    window.dispatchEvent(new CustomEvent("_dashprivate_pushstate"));
  }

  function changeView(changes) {
    const url = new URL(location.href);
    let view;
    try {
      view = { ...JSON.parse(url.searchParams.get("view")) };
    } catch {
      view = {};
    }
    const changed = Object.entries({ ...view, ...changes }).filter(([, value]) => value !== null);
    url.searchParams.set("view", JSON.stringify(Object.fromEntries(changed)));
    visit(url.href);
  }

  function markPage() {
    for (const link of document.querySelectorAll(".top-bar a")) {
      const current = link.pathname === location.pathname;
      link.ariaCurrent = current ? "page" : null;
      if (current) {
        document.title = link.matches(".brand") ? link.text : `${link.text} · GPL Dashboard`;
      }
    }
  }

  const isDark = () => document.documentElement.dataset.mantineColorScheme === "dark";

  gpl.readAddress = (_, oldAddress, oldView) => {
    const query = new URLSearchParams(location.search);
    const spec = query.get("spec") ?? new URLSearchParams(location.hash.slice(1)).get("spec");
    const address = { path: location.pathname, run: query.get("run"), spec };
    const view = query.get("view");
    const keep = dash_clientside.no_update;
    markPage();
    if (!document.getElementById("fault").hidden) dash_clientside.set_props("fault", { hidden: true });
    if (same(address, oldAddress)) return [keep, same(view, oldView) ? keep : view, keep, keep];
    // The last run's results must not stay on show under another run's settings.
    if (oldAddress) dash_clientside.set_props("results", { children: null });
    return [address, view, address.run, isDark()];
  };

  gpl.followTheme = (scheme, dark) => {
    if (scheme && dark !== (scheme === "dark")) dash_clientside.set_props("dark", { data: !dark });
  };

  gpl.goto = ({ href, attach }) => {
    const sameRun = !href || new URL(href, location.href).searchParams.get("run") ===
      new URLSearchParams(location.search).get("run");
    if (!sameRun) visit(href);
    else if (attach) {
      dash_clientside.set_props("run-attach", { data: Date.now() });
      dash_clientside.set_props("redraw", { data: Date.now() });
    } else if (href) visit(href);
  };

  gpl.choose = (value, id) => {
    changeView({ [id.choice]: JSON.parse(value ?? "null") });
    return dash_clientside.no_update;
  };

  gpl.slide = (position, id, steps) => {
    changeView({ [id.slider]: steps[position] });
    return dash_clientside.no_update;
  };

  (window.dashAgGridFunctions ??= {}).selectRow = ({ event, data }, field) => {
    if (event.type === "click" || event.key === "Enter") changeView({ [field]: data.label });
  };

  (window.dashMantineFunctions ??= {}).stepLabel = (position, labels) => labels[position];

  document.addEventListener("plotclick", ({ target, detail: point }) => {
    const changes = Object.entries(JSON.parse(target.dataset.selects))
      .map(([field, part]) => [field, point[part]])
      .filter(([, value]) => value !== undefined);
    if (changes.length) changeView(Object.fromEntries(changes));
  });

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-view]");
    if (button) changeView(JSON.parse(button.dataset.view));
  });
})();
