"""Load every study's libraries and compiled code. Run as a program, this fills numba's cache."""

from collections.abc import Iterator
from typing import Any

from gpl_dashboard.studies import catalogue


def steps(study: str) -> Iterator[None]:
    """Run the study's smallest settings, pausing before each task."""
    spec_type = catalogue.spec_type(study)
    for settings in spec_type.warm_up:
        records: dict[str, Any] = {}
        for task in catalogue.plan(spec_type.build(settings)):
            yield
            records[task.name] = task.function(**task.arguments_from(records))


if __name__ == "__main__":
    for name in catalogue.STUDIES:
        list(steps(name))
