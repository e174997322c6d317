"""Quick settings for each study, that still reach most of its panels."""

from gpl_dashboard.problems.tables.file import TableFile

EXAMPLE_TABLE = {"file": TableFile.example(), "direction": "minimise"}

SMALL_STUDIES = {
    "compare": {"problems": ["levy", "sphere-to-ellipse:2-4"], "samples": [40, 60], "resamples": 1},
    "landscape": {"problem": "formula:sin(3*x1) * x2", "bounds": "-2:2,1:2", "maximise": True},
    "uncertainty": {"problems": ["griewank"], "samples": [30, 50], "fits": 2, "realisations": 3},
    "analyse": {"table": EXAMPLE_TABLE, "seed": 3},
}
