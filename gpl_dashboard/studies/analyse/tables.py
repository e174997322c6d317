"""The results of Analyse as tables in the user's own column names."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from gpl_dashboard.arrays import Floats, Ints
from gpl_dashboard.problems.tables.dataset import Dataset
from gpl_dashboard.studies.task import Record

HELP = {
    "optimum": "Its rank by predicted value.",
    "predicted": "The model's median for the objective there.",
    "low": "The lower end of the 90% interval.",
    "high": "The upper end of the 90% interval.",
    "support": "The share of realisations with an optimum there that is more than a ripple.",
    "p_best": "The share of realisations whose best optimum it is.",
    "basin": "The share of the region that descends to it, averaged over the realisations.",
    "depth": "The worsening needed to reach a better optimum: the realisations' median.",
    "nearest row": "The row in the file of the nearest evaluated design.",
    "caution": "Far: further from the data than 95% of the designs are from their neighbours.",
    "design": "Its place in the batch.",
    "why": "Whether it follows the model or fills a gap in the data.",
    "column": "An input, or the objective.",
    "row": "Its number in the file, as a spreadsheet shows it.",
    "reason": "Why the row was left out.",
    "problem": "The name that the other studies take.",
    "function": "The BBOB function and its instance.",
    "divergence": "Compare's structure divergence from this table.",
    "importance": "The share of the objective's variance that involves this input (its total Sobol "
    "index). Interactions count for each of their inputs, so the shares can sum to more than 1.",
}


def help_for(dataset: Dataset) -> dict[str, str]:
    """A column of the user's own is not ours to define, whatever it is called."""
    return {name: text for name, text in HELP.items() if name not in dataset.names}


def first_rows(dataset: Dataset) -> Ints:
    """Each design's first row in the file."""
    return dataset.rows[np.unique(dataset.design_of, return_index=True)[1]]


def _inputs(dataset: Dataset, designs: Floats) -> dict[str, Any]:
    return {
        axis.name: amounts.astype(np.int64) if axis.integer and _whole(amounts) else amounts
        for axis, amounts in zip(dataset.axes, designs.T, strict=True)
    }


def _whole(amounts: Floats) -> bool:
    return bool(((amounts == amounts.round()) & (abs(amounts) < 2**53)).all())


def _beside_inputs(
    dataset: Dataset, before: Mapping[str, Any], designs: Floats, after: Mapping[str, Any]
) -> pd.DataFrame:
    """An input that shares a name with one of our columns is marked as the input."""
    inputs = {
        f"{name} (input)" if name in before or name in after else name: amounts
        for name, amounts in _inputs(dataset, designs).items()
    }
    return pd.DataFrame({**before, **inputs, **after})


def _predictions(record: Record) -> dict[str, Floats]:
    return dict(zip(("predicted", "low", "high"), record["predictions"], strict=True))


def optima(dataset: Dataset, found: Record) -> pd.DataFrame:
    marks = {"far from the data": found["far"], "near a failed trial": found["near_failure"]}
    ranks = np.arange(len(found["designs"]))
    facts = {
        **_predictions(found),
        "support": found["support"],
        "p_best": found["p_best"],
        "basin": found["basins"],
        "depth": found["depths"],
        "nearest row": first_rows(dataset)[found["nearest"]],
        "caution": [", ".join(mark for mark in marks if marks[mark][at]) for at in ranks],
    }
    return _beside_inputs(dataset, {"optimum": ranks + 1}, found["designs"], facts)


def one_optimum(dataset: Dataset, found: Record, at: int) -> pd.DataFrame:
    """A row for each input, and the objective last."""
    nearest, (value, low, high) = found["nearest"][at], found["predictions"][:, at]
    evaluated = np.append(dataset.designs[nearest], dataset.values[nearest])
    return pd.DataFrame(
        {
            "column": [*dataset.names, dataset.objective],
            "optimum": np.append(found["designs"][at], value),
            "low": np.append(found["spreads"][at, 0], low),
            "high": np.append(found["spreads"][at, 1], high),
            f"Row {first_rows(dataset)[nearest]}": evaluated,
        }
    )


def suggestions(dataset: Dataset, found: Record, trusted: bool) -> pd.DataFrame:
    reasons = np.where(found["explores"], "fills a gap", "best on a realisation")
    facts = (_predictions(found) if trusted else {}) | {"why": reasons}
    return _beside_inputs(dataset, {"design": np.arange(len(reasons)) + 1}, found["designs"], facts)


def to_fill_in(dataset: Dataset, found: Record) -> pd.DataFrame:
    """The suggestions in the file's own columns, ready to be appended to it once evaluated."""
    inputs = _inputs(dataset, found["designs"])
    return pd.DataFrame({name: inputs.get(name, _cell(text)) for name, text in dataset.layout})


def _cell(text: str) -> Any:
    """As text, a negative number would be exported with an apostrophe, like a formula."""
    return pd.to_numeric(text) if text.removeprefix("-").replace(".", "", 1).isdecimal() else text


def validation(dataset: Dataset, checked: Record) -> pd.DataFrame:
    facts = {"replicates": np.bincount(dataset.design_of), "actual": dataset.values}
    rows = first_rows(dataset)
    table = _beside_inputs(dataset, {"row": rows}, dataset.designs, facts | _predictions(checked))
    return table.iloc[np.argsort(rows)]


def inputs(dataset: Dataset, importance: Record) -> pd.DataFrame:
    low, high = np.quantile(importance["realisations"], [0.05, 0.95], axis=0)
    table = pd.DataFrame(
        {"input": dataset.names, "importance": importance["mean"], "low": low, "high": high}
    )
    return table.sort_values("importance", ascending=False, kind="stable")


def similar(found: Record) -> pd.DataFrame:
    return pd.DataFrame(
        {"problem": found["names"], "function": found["labels"], "divergence": found["divergences"]}
    )


def left_out(dataset: Dataset) -> pd.DataFrame:
    return pd.DataFrame(list(dataset.left_out), columns=["row", "reason"])
