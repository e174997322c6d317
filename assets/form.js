// Reading the form, and the picker of problems.
(() => {
  const gpl = ((window.dash_clientside ??= {}).gpl ??= {});
  const mantine = (window.dashMantineFunctions ??= {});
  const TYPING_PAUSE_MS = 400;
  let pause;

  function showPreview({ problem, problems, bounds }) {
    const frame = document.getElementById("picker-preview");
    const name = problem || problems?.at(-1) || "";
    const query = new URLSearchParams({ name, bounds: bounds ?? "" });
    if (frame) frame.style.backgroundImage = `url("${frame.dataset.previews}?${query}")`;
  }

  gpl.readForm = (_values, _flags, tables) => {
    const [settings, flags] = dash_clientside.callback_context.inputs_list;
    const named = [...settings, ...flags].map(({ id, value }) => [id.setting ?? id.flag, value]);
    const form = { fields: Object.fromEntries(named), tables };
    const page = location.pathname;
    clearTimeout(pause);
    pause = setTimeout(() => {
      if (location.pathname !== page) return;
      showPreview(form.fields);
      dash_clientside.set_props("settled-form", { data: form });
    }, TYPING_PAUSE_MS);
    return form;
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
