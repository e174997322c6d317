"""What to do next: designs to evaluate, and benchmark functions to try optimisers on."""

from gpl_dashboard.figures import theme
from gpl_dashboard.figures.analyse import marks
from gpl_dashboard.figures.marks import titled
from gpl_dashboard.figures.panels import Note, Panel, Plot, StudyLink, Table
from gpl_dashboard.studies.analyse import tables
from gpl_dashboard.studies.analyse.result import AnalyseResult

_LINKED, _DRAWN = 5, 12
_COLOURS = (theme.SKY, theme.GREEN, theme.PURPLE, theme.YELLOW, theme.RED)


def next_designs(result: AnalyseResult) -> list[Panel]:
    dataset, found = result.dataset, result.part("next")
    count = len(found["designs"])
    if not count:
        return [Note("Every design within the bounds has been evaluated, or lies by a failed one.")]
    colours = [_COLOURS[0 if marks.has_map(result) else n % len(_COLOURS)] for n in range(count)]
    traces, layout, reading = marks.places(result, found["designs"], "Design", colours)
    how = (
        "Each is the best design on one function that the data leave possible, so the batch both "
        "refines and explores."
        if result.trusted
        else "The model is not trusted yet, so these explore. They are not predicted optima."
    )
    return [
        Table(
            "suggested",
            "Designs to evaluate next",
            how,
            tables.suggestions(dataset, found, result.trusted),
            help=tables.help_for(dataset),
        ),
        Plot("next-places", "Where they are", reading, traces, layout),
        Table(
            "next",
            "In your file's columns",
            f"Download this as CSV, fill in {dataset.objective}, add the rows to your file and "
            "analyse it again.",
            tables.to_fill_in(dataset, found),
            width="half",
        ),
    ]


def similar(result: AnalyseResult) -> list[Panel]:
    found, dataset = result.part("similar"), result.dataset
    if not found["names"]:
        return [Note("A constant objective resembles none of the BBOB functions.")]
    rows = tables.similar(found)
    nearest = rows[:_DRAWN][::-1]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": nearest["divergence"].to_numpy(),
        "y": nearest["function"].tolist(),
        "marker": {"color": theme.BLUE},
        "hovertemplate": "%{y}: %{x:.3g}<extra></extra>",
    }
    settings = {
        "problems": found["names"][:_LINKED],
        "tables": [result.spec.table.model_dump(mode="json")],
        "samples": [max(len(dataset.designs), 10)],
    }
    text = (
        f"On the same designs, this problem looks most like {found['labels'][0]}. Optimisers that "
        "do well on the nearest functions are worth trying first."
        if result.trusted
        else "The model is unreliable, so this ranking may reflect noise or too few designs."
    )
    # BBOB has no functions of one input.
    link = (
        StudyLink("Compare it with the nearest five", "compare", settings)
        if dataset.dim > 1
        else None
    )
    return [
        Note(text, tone="plain" if result.trusted else "caution", link=link),
        Plot(
            "resemblance",
            "Nearest BBOB functions",
            "A shorter bar is a more similar kind of landscape, wherever its optima lie.",
            [bars],
            {"xaxis": titled("Structure divergence"), "yaxis": titled("Function")},
        ),
        Table("similar", "All 24", "Each as its nearest instance.", rows, "half", tables.HELP),
    ]
