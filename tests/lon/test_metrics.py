from dataclasses import replace

import igraph
import lonkit
import networkx as nx
import numpy as np
import pytest

from gpl_dashboard.lon.graph import Graph
from gpl_dashboard.lon.metrics import METRICS, measure
from gpl_dashboard.lon.network import Network


def random_network(seed, size=40):
    """Sparse enough to fall apart, with self-loops and many equal costs."""
    random = np.random.default_rng(seed)
    counts = (random.random((size, size)) < random.uniform(0.02, 0.12)) * random.integers(
        1, 9, (size, size)
    )
    counts += np.diag(random.integers(1, 9, size))
    sources, targets = np.nonzero(counts)
    return Network(
        points=random.random((size, 2)),
        costs=np.sort(random.integers(0, 12, size)).astype(float),
        basins=np.full(size, 1 / size),
        on_boundary=random.random(size) < 0.3,
        plateau=np.zeros(size, dtype=bool),
        depths=np.ones(size),
        sources=sources,
        targets=targets,
        weights=(counts / counts.sum(axis=1, keepdims=True))[sources, targets],
        step=0.1,
        starts=10 * size,
    )


@pytest.mark.parametrize("seed", range(8))
def test_graph_metrics_agree_with_networkx(seed):
    network = random_network(seed)
    graph = nx.DiGraph()
    graph.add_nodes_from(range(len(network)))
    graph.add_weighted_edges_from(
        zip(network.sources, network.targets, network.weights, strict=True)
    )
    centralities = {"pagerank": nx.pagerank(graph, tol=1e-14, max_iter=1000)}
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    for name in ("closeness", "degree", "in_degree", "out_degree"):
        centralities[name] = getattr(nx, f"{name}_centrality")(graph)
    expected = {
        "nodes": len(graph),
        "edges": graph.number_of_edges(),
        "density": nx.density(graph),
        "assortativity": nx.degree_assortativity_coefficient(graph),
    }
    for name, by_node in centralities.items():
        scores = np.array([by_node[node] for node in range(len(network))])
        expected[f"{name}_mean"], expected[f"{name}_max"] = scores.mean(), scores.max()
        expected[f"{name}_global"] = scores[network.costs == network.costs.min()].mean()
    metrics = measure(network)
    assert {key: metrics[key] for key in expected} == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("seed", range(20))
def test_funnel_metrics_agree_with_lonkit(seed):
    network = random_network(seed)
    sources, targets = network.sources, network.targets
    kept = (sources != targets) & (network.costs[targets] <= network.costs[sources])
    graph = igraph.Graph(len(network), np.column_stack([sources, targets])[kept].tolist(), True)
    graph.vs["name"] = [str(node) for node in range(len(network))]
    graph.vs["Fitness"], graph.vs["Count"] = network.costs.tolist(), 1
    graph.es["Count"] = network.weights[kept].tolist()
    theirs = lonkit.LON(graph, best_fitness=network.costs[0]).to_cmlon().compute_network_metrics()
    names = {
        "funnels": "n_funnels",
        "global_funnels": "n_global_funnels",
        "global_strength": "global_strength",
        "global_funnel_share": "global_funnel_proportion",
        "neutrality": "neutral",
    }
    metrics = measure(network)
    for ours, name in names.items():
        # lonkit rounds to four places.
        assert metrics[ours] == pytest.approx(theirs[name], abs=6e-5)


def test_undefined_metrics_are_not_zero():
    metrics = measure(random_network(0, size=1))
    undefined = {key for key, value in metrics.items() if np.isnan(value)}
    centralities = {key for key in METRICS if "degree" in key or "closeness" in key}
    assert undefined == {"density", "assortativity", "global_strength"} | centralities
    assert (metrics["nodes"], metrics["edges"], metrics["funnels"]) == (1, 0, 1)


def test_funnels_are_not_counted_in_a_truncated_network():
    assert np.isnan(measure(replace(random_network(1), truncated=True))["funnels"])


def test_closeness_is_the_same_however_many_nodes_are_searched_from_together(monkeypatch):
    network = random_network(0, size=150)
    whole = Graph(network).closeness
    monkeypatch.setattr("gpl_dashboard.lon.graph._SEARCHED_TOGETHER", 64)
    graph = nx.DiGraph(zip(network.sources.tolist(), network.targets.tolist(), strict=True))
    expected = [value for _, value in sorted(nx.closeness_centrality(graph).items())]
    np.testing.assert_allclose([whole, Graph(network).closeness], [expected] * 2)
