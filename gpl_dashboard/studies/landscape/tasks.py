"""The Landscape study's work: descents in lots, then the network, then any repeats."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from gpl_dashboard.arrays import grid_points
from gpl_dashboard.lon.build import build_network
from gpl_dashboard.lon.descent import Descents, costs_at, descend
from gpl_dashboard.lon.metrics import measure
from gpl_dashboard.lon.network import Rules
from gpl_dashboard.lon.relief import Relief
from gpl_dashboard.lon.survey import survey
from gpl_dashboard.problems.problem import Problem
from gpl_dashboard.problems.sampling import design
from gpl_dashboard.studies.landscape.spec import LandscapeSpec
from gpl_dashboard.studies.networks import to_record
from gpl_dashboard.studies.task import Record, Task, derive_seed

NETWORK = "network"
# Every so many grid points are kept for drawing.
_GRID_STRIDES = {1: 8, 2: 2}


def repeat_name(starts: int, repeat: int) -> str:
    return f"repeat/{starts}/{repeat}"


def plan(spec: LandscapeSpec) -> list[Task]:
    problem = spec.resolve()
    rules, starts = spec.rules(problem), spec.starts_in(problem.dim)
    shared = {"problem": problem, "rules": rules}
    descent_seconds = 3e-6 * problem.dim**3
    moves = min(rules.escapes * rules.most_nodes(problem.dim), 20_000)
    if rules.edge_rule == "pivot":
        moves = min(moves, 100 * 2**problem.dim)
    lots = 2 if problem.dim <= 2 else max(2, starts // 1000)
    seed = derive_seed(spec.seed, "starts")
    descents = [
        Task(
            f"descents/{lot}",
            descend_lot,
            shared | {"starts": starts, "seed": seed, "lot": lot, "lots": lots},
            "Descending from the starts",
            seconds=descent_seconds * starts / lots,
            scratch=True,
        )
        for lot in range(lots)
    ]
    network = Task(
        NETWORK,
        map_network,
        shared | {"lots": descents, "seed": derive_seed(spec.seed, "moves")},
        "Confirming the optima and connecting them",
        seconds=descent_seconds * moves / 2,
        megabytes=100 + 1e-4 * problem.dim * rules.escapes * rules.most_nodes(problem.dim),
    )
    repeats = [
        Task(
            repeat_name(count, repeat),
            measure_network,
            shared | {"starts": count, "seed": derive_seed(spec.seed, "repeat", count, repeat)},
            f"Repeat {repeat + 1} of {spec.repeats}",
            seconds=0.04 + descent_seconds * (count + moves) / 2,
            megabytes=network.megabytes,
        )
        for repeat in range(spec.repeats)
        for count in sorted(set(spec.start_counts))
    ]
    return [*descents, network, *repeats]


def descend_lot(
    problem: Problem, rules: Rules, starts: int, seed: int, lot: int, lots: int
) -> Record:
    points = np.array_split(design("lhs", starts, problem.dim, seed), lots)[lot]
    return asdict(descend(problem.costs, points, rules.sizes(points)))


def map_network(problem: Problem, rules: Rules, lots: Sequence[Record], seed: int) -> Record:
    descents = Descents(**{key: np.concatenate([lot[key] for lot in lots]) for key in lots[0]})
    found = survey(problem.costs, descents, rules, seed)
    record = {
        "network": to_record(found.network),
        "metrics": measure(found.network),
        "complete": found.complete,
        "spike": found.spike,
    }
    if found.grid is not None and found.drainage is not None:
        kept = (slice(None, None, _GRID_STRIDES[problem.dim]),) * problem.dim
        record |= {"grid": found.grid[kept], "drainage": found.drainage[kept].astype(np.int32)}
    return record


def measure_network(problem: Problem, rules: Rules, starts: int, seed: int) -> Record:
    points = design("lhs", starts, problem.dim, seed)
    # Only metrics are kept, so the depths may as well come from a coarse grid.
    relief = None
    if problem.dim <= 2:
        relief = Relief(costs_at(problem.costs, grid_points((33,) * problem.dim)))
    return measure(build_network(problem.costs, points, rules, derive_seed(seed, "moves"), relief))
