"""A comparison as tasks.

Results read `problems`, and for each size `fits/N`, `divergence/N/VIEW`, `maps/N/VIEW` and
`resampled/N/VIEW/R`.
"""

from dataclasses import dataclass

from gpl_dashboard.arrays import Floats
from gpl_dashboard.comparison.views import VIEWS
from gpl_dashboard.gp.scan_surface import length_grid
from gpl_dashboard.gp.structure import MOST_POINTS
from gpl_dashboard.problems.problem import Problem
from gpl_dashboard.problems.sampling import design
from gpl_dashboard.studies.compare import steps
from gpl_dashboard.studies.compare.paper import whole_families
from gpl_dashboard.studies.compare.roster import Roster, table_costs
from gpl_dashboard.studies.compare.spec import CompareSpec
from gpl_dashboard.studies.task import Record, Task, derive_seed

# Problems are evaluated, and on small samples fitted, this many to a task.
_BATCH = 8


@dataclass(frozen=True)
class Fitted:
    """The tasks that model every problem on one sample."""

    points: Floats
    count: int
    models: list[Task]
    structure: Task

    def sources(self, view: str) -> list[Task]:
        return [self.structure] if view == "structure" else self.models


def plan(spec: CompareSpec) -> list[Task]:
    return _Planner(spec).tasks


class _Planner:
    def __init__(self, spec: CompareSpec) -> None:
        self.spec, self.roster = spec, Roster.of(spec)
        self.tasks: list[Task] = []
        functions, dim = self.roster.functions, self.roster.dim
        self.batches = [functions[at : at + _BATCH] for at in range(0, len(functions), _BATCH)]
        self.probes = design("sobol", spec.probes, dim, derive_seed(spec.seed, "probes"))
        problems = self.roster.describe()
        self.groups = {"all": list(range(len(problems)))}
        self.groups |= whole_families([problem["name"] for problem in problems])
        record = {"problems": problems, "notes": self.roster.notes}
        self.add(Task("problems", dict, record, "Listing the problems", seconds=0.001))

        test_points = design("lhs", spec.test_points, dim, derive_seed(spec.seed, "test"))
        self.tests = [
            {"points": test_points, "sample": task} for task in self.evaluate("test", test_points)
        ]
        tables = []
        for index, table in enumerate(self.roster.tables):
            costs = steps.within_limits(table.label, table_costs(table))
            tables.append(self.fit(f"table{index}", table.points, [{"costs": costs[None]}], [1]))
        if not functions:
            self.compare(spec.samples[0], tables)
            return
        for size in spec.samples:
            first = self.draw(size, 0)
            self.compare(size, [first, *tables])
            for draw in range(1, spec.resamples + 1):
                self.cross(size, draw, first, self.draw(size, draw))

    def add(self, task: Task) -> Task:
        self.tasks.append(task)
        return task

    def evaluate(self, name: str, points: Floats) -> list[Task]:
        def task(index: int, batch: list[Problem]) -> Task:
            arguments = {"problems": batch, "points": points}
            seconds = 3e-7 * points.size * len(batch)
            label = f"Evaluating {batch[0].label}"
            return Task(f"sample/{name}/{index}", steps.sample, arguments, label, seconds)

        return [self.add(task(index, batch)) for index, batch in enumerate(self.batches)]

    def draw(self, size: int, draw: int) -> Fitted:
        seed = derive_seed(self.spec.seed, "design", size, draw)
        points, name = design(self.spec.design, size, self.roster.dim, seed), f"{size}/{draw}"
        counts = [len(batch) for batch in self.batches]
        return self.fit(name, points, [*self.evaluate(name, points)], counts, held_out=True)

    def fit(
        self,
        name: str,
        points: Floats,
        samples: list[Task | Record],
        counts: list[int],
        held_out: bool = False,
    ) -> Fitted:
        size, count = len(points), sum(counts)
        shared = {"points": points, "samples": samples}
        matrix_megabytes = 8e-6 * size**2
        thinned = min(size, MOST_POINTS) / 1000
        structure = Task(
            f"structure/{name}",
            steps.structure,
            shared,
            "Fitting the structure priors",
            seconds=1.6 * thinned**2.5 + count * (0.007 + 0.02 * thinned**2),
            megabytes=150,
        )
        self.add(structure)

        lengths = length_grid(points)
        parts = min(len(lengths), 1 + size**2 // 150_000)
        # Long length scales give low ranks and cost little, so each part takes some of each.
        scans = [
            Task(
                f"scan/{name}/{part}",
                steps.scan,
                shared | {"lengths": lengths[part::parts]},
                f"Scanning length scales on {size:,} samples",
                seconds=(1e-9 * size**3 + 2e-6 * size * count) / parts + 0.02,
                megabytes=50 + 3.5 * matrix_megabytes,
            )
            for part in range(parts)
        ]
        self.tasks += scans

        models = []
        together = _BATCH if size <= 600 else 2 if size <= 1500 else 1
        seconds = 0.01 + 6e-8 * size**2 + 2.5e-11 * size**3
        for batch, sample in enumerate(samples):
            for start in range(0, counts[batch], together):
                rows = list(range(start, min(start + together, counts[batch])))
                first = batch * _BATCH + start
                arguments = {
                    "points": points,
                    "sample": sample,
                    "rows": rows,
                    "first_column": batch * _BATCH,
                    "scans": scans,
                    "probes": self.probes,
                    "test": self.tests[batch] if held_out else None,
                }
                label = f"Fitting model {first + 1} of {count} on {size:,} samples"
                needs = (seconds * len(rows), 80 + 4 * matrix_megabytes)
                task = Task(f"model/{name}/{first}", steps.fit, arguments, label, *needs, True)
                models.append(self.add(task))
        return Fitted(points, count, models, structure)

    def compare(self, size: int, fitted: list[Fitted]) -> None:
        count = sum(each.count for each in fitted)
        samples = [{"points": each.points, "models": each.models} for each in fitted]
        _, megabytes = self.divergence_needs("values", count)
        arguments = {"samples": samples}
        self.add(Task(f"fits/{size}", steps.gather, arguments, "Gathering", 0.01, megabytes / 3))
        for view in VIEWS:
            models = [task for each in fitted for task in each.sources(view)]
            parts = Task(
                f"divergence/{size}/{view}",
                steps.diverge,
                {"view": view, "models": models, "probes": self.probes},
                f"Comparing {view}",
                *self.divergence_needs(view, count),
            )
            maps = Task(
                f"maps/{size}/{view}",
                steps.embed,
                {"view": view, "parts": parts, "groups": self.groups},
                f"Mapping {view}",
                seconds=0.03 + 6e-6 * count**2,
            )
            self.tasks += [parts, maps]

    def cross(self, size: int, draw: int, first: Fitted, second: Fitted) -> None:
        for view in VIEWS:
            models = {"first": first.sources(view), "second": second.sources(view)}
            task = Task(
                f"resampled/{size}/{view}/{draw}",
                steps.cross,
                {"view": view, "probes": self.probes} | models,
                f"Comparing {view} across samples",
                *self.divergence_needs(view, 2 * first.count),
            )
            self.add(task)

    def divergence_needs(self, view: str, count: int) -> tuple[float, float]:
        """Seconds and megabytes. Each model holds three triangles: as stored, C and C⁻¹."""
        probes = self.spec.probes if view != "structure" else 256
        seconds = count * probes**2 * (4e-8 + 8e-11 * count)
        return seconds, 50 + 12e-6 * count * probes**2
