"""Descents beside SciPy, metrics beside NetworkX, and whole networks beside lonkit."""

import warnings

import lonkit
import networkx as nx
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import print_table, timed
from benchmarks.uncertainty_speed import scipy_seconds_per_descent
from gpl_dashboard.arrays import grid_points
from gpl_dashboard.lon.build import build_network
from gpl_dashboard.lon.descent import costs_at, descend
from gpl_dashboard.lon.metrics import measure
from gpl_dashboard.lon.spline import Spline
from gpl_dashboard.problems.catalogue import resolve
from gpl_dashboard.problems.sampling import design
from gpl_dashboard.studies import execute
from gpl_dashboard.studies.landscape.spec import LandscapeSpec
from gpl_dashboard.studies.networks import Frame, to_graph

LONKIT_RUNS = 10


def spline_of(name, side=257):
    return Spline(costs_at(resolve([name])[0].costs, grid_points((side,) * 2)))


def descents():
    cases = [(f"{name}, spline", spline_of(name), 2) for name in ("schwefel", "bbob:22:1")]
    for name, dim in (("levy", 1), ("levy", 2), ("bbob:21:1", 2), ("ackley", 5), ("levy", 10)):
        cases.append((name, resolve([name], dim=dim)[0].costs, dim))
    rows = []
    for label, function, dim in cases:
        starts, subset = design("lhs", 10_000 if dim <= 2 else 1000, dim, 0), 400 // dim
        ours = timed(descend, function, starts, repeats=3)[0]
        peer = len(starts) * scipy_seconds_per_descent(function, starts[:subset])
        rows.append([label, dim, len(starts), ours, peer, subset, round(peer / ours)])
    header = ["Function", "Inputs", "Starts", "Ours (s)", "SciPy (s)", "SciPy starts timed"]
    title = "Nelder–Mead on the same function at the same tolerance, one core"
    print_table(title, [*header, "Times faster"], rows)


def networkx_metrics(graph):
    nx.pagerank(graph)
    graph = graph.copy()
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    nx.degree_assortativity_coefficient(graph)
    for name in ("closeness", "degree", "in_degree", "out_degree"):
        getattr(nx, f"{name}_centrality")(graph)


def networks():
    rows, starts = [], design("lhs", 10_000, 2, 0)
    for name, side in (("griewank", 129), ("rastrigin", 257), ("cec2013:6", 513), ("ackley", 513)):
        building, network = timed(build_network, spline_of(name, side), starts, repeats=3)
        ours = timed(measure, network, repeats=3)[0]
        graph = to_graph(network, Frame.of(resolve([name])[0]))
        peer = timed(networkx_metrics, graph, repeats=1 if len(network) > 500 else 3)[0]
        rows.append([name, len(network), building, ours, peer, round(peer / ours)])
    header = ["Spline of", "Optima", "Network and depths (s)", "Metrics (s)", "NetworkX's (s)"]
    title = "A network from 10,000 starts on a spline, one core"
    print_table(title, [*header, "Metrics, times faster"], rows)


def lonkit_network(problem):
    config = lonkit.BasinHoppingSamplerConfig(n_runs=LONKIT_RUNS, seed=0)
    return lonkit.compute_lon(
        lambda x: problem.function(np.asarray(x)[None])[0],
        problem.dim,
        problem.lower.tolist(),
        problem.upper.tolist(),
        config=config,
    )


def studies():
    rows = []
    for name, dim, known in (
        ("schwefel", 2, 64),
        ("rastrigin", 2, 121),
        ("styblinski-tang", 5, 32),
    ):
        spec = LandscapeSpec.build({"problem": name, "dim": dim})
        ours, result = timed(execute.run, spec, threads=1, repeats=2)
        peer, theirs = timed(lonkit_network, spec.resolve())
        counts = [known, len(result.network), theirs.n_vertices]
        rows.append([name, dim, *counts, ours, peer, round(peer / ours)])
    print_table(
        f"The default Landscape study beside lonkit with {LONKIT_RUNS} of its default 100 runs "
        "(it keeps only the optima that its walks accept)",
        [
            "Function",
            "Inputs",
            "Optima",
            "Our nodes",
            "lonkit's",
            "Ours (s)",
            "lonkit (s)",
            "Times faster",
        ],
        rows,
    )


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="lonkit|networkx")
    with threadpool_limits(1):
        measure(build_network(spline_of("himmelblau", 33), design("lhs", 50, 2, 0)))
        descents()
        networks()
        studies()
