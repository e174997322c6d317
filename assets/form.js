// When the form is read, and the picker of problems.
(() => {
  const gpl = ((window.dash_clientside ??= {}).gpl ??= {});
  const mantine = (window.dashMantineFunctions ??= {});
  const TYPING_PAUSE_MS = 400;
  const TURNS_FOR_FIELDS = 5;
  let pause;

  function showPreview({ problem, problems, bounds }) {
    const frame = document.getElementById("picker-preview");
    const name = problem || problems?.at(-1) || "";
    const query = new URLSearchParams({ name, bounds: bounds ?? "" });
    if (frame) frame.style.backgroundImage = `url("${frame.dataset.previews}?${query}")`;
  }

  gpl.awaitPause = () => {
    const [settings] = dash_clientside.callback_context.inputs_list;
    const page = location.pathname;
    clearTimeout(pause);
    pause = setTimeout(() => {
      if (location.pathname !== page) return;
      showPreview(Object.fromEntries(settings.map(({ id, value }) => [id.setting, value])));
      dash_clientside.set_props("form-paused", { data: Date.now() });
    }, TYPING_PAUSE_MS);
    return dash_clientside.no_update;
  };

  // A field passes on its value after a timer, a render and an effect. Those queue ahead of these
  // turns, so Run comes after them however busy the browser is.
  gpl.afterFields = async (clicks) => {
    for (let turn = 0; turn < TURNS_FOR_FIELDS; turn++) await new Promise((go) => setTimeout(go));
    return clicks;
  };

  mantine.problemOption = ({ option }, { about, previews }) => {
    const make = React.createElement;
    const [label, description] = about[option.value];
    const src = `${previews}?${new URLSearchParams({ name: option.value })}`;
    return make(
      "div",
      { className: "option" },
      make("img", { src, alt: "", loading: "lazy" }),
      make("div", null, label, make("code", null, option.value), make("small", null, description)),
    );
  };

  mantine.matchingProblems = ({ options, search }, { about }) => {
    const words = search.toLowerCase().split(/\s+/);
    const matches = (group, { value }) => {
      const text = [group, value, ...about[value]].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    };
    return options
      .map(({ group, items }) => ({ group, items: items.filter((item) => matches(group, item)) }))
      .filter(({ items }) => items.length);
  };
})();
