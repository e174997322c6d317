"""Rewrite the settings in reference.md from the specs: python -m docs.write_reference"""

from pathlib import Path

from gpl_dashboard.figures.catalogue import view_type
from gpl_dashboard.studies.catalogue import STUDIES, spec_type
from gpl_dashboard.studies.local_input import options
from gpl_dashboard.studies.settings import as_typed, flag

REFERENCE = Path(__file__).with_name("reference.md")
MARKER = "<!-- The rest is written by: python -m docs.write_reference -->\n"


def rewritten(text):
    lines = []
    for study in STUDIES:
        lines += ["", f"### {study}", "", "| Option | Default | Meaning |", "| --- | --- | --- |"]
        for option in options(spec_type(study)):
            names = f"`{flag(option.name)}`"
            if option.kind is bool:
                names += f", `{flag(option.name, False)}`"
            default = "" if option.default in (None, ()) else f"`{as_typed(option.default)}`"
            choices = f" One of {', '.join(f'`{c}`' for c in option.choices)}."
            lines.append(f"| {names} | {default} | {option.help}{choices * bool(option.choices)} |")
        views = ", ".join(f"`{name}`" for name in view_type(study).model_fields if name != "tab")
        lines += ["", f"`figures()` takes {views}."]
    return text.partition(MARKER)[0] + MARKER + "\n".join(lines) + "\n"


if __name__ == "__main__":
    REFERENCE.write_text(rewritten(REFERENCE.read_text(encoding="utf-8")), encoding="utf-8")
