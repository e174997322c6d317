import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from gpl_dashboard.arrays import grid_points
from gpl_dashboard.errors import InputError
from gpl_dashboard.lon.atlas import Atlas
from gpl_dashboard.lon.build import build_network
from gpl_dashboard.lon.coverage import rarefy
from gpl_dashboard.lon.descent import costs_at, descend
from gpl_dashboard.lon.network import Rules
from gpl_dashboard.lon.spline import Spline
from gpl_dashboard.problems.catalogue import resolve
from gpl_dashboard.problems.sampling import design
from tests.optima import find_optima


def costs_of(name, dim=2):
    bounds = "-5:5" if name.startswith("formula") else None
    return resolve([name], dim=dim, bounds=bounds)[0].costs


def starts(count, dim=2, seed=0):
    return design("lhs", count, dim, seed)


def two_pits(points):
    return np.cos(4 * np.pi * points[:, 0]) + 0.01 * points[:, 0]


@pytest.mark.parametrize(("dim", "seed"), [(1, 0), (2, 1), (2, 2), (2, 3), (3, 4), (4, 5)])
def test_a_sum_of_curves_has_every_combination_of_their_optima(dim, seed):
    random = np.random.default_rng(seed)
    rates, phases = random.uniform(6, 44 / dim, dim), random.uniform(0, 6, dim)
    tilts = random.uniform(-1, 1, dim)

    def terms(points):
        return np.sin(rates * points + phases) + tilts * points

    x = np.linspace(0, 1, 100_001)
    curves = np.pad(terms(x[:, None]), ((1, 1), (0, 0)), constant_values=np.inf)
    pits = (curves[1:-1] < curves[:-2]) & (curves[1:-1] < curves[2:])
    truth = np.stack(np.meshgrid(*(x[column] for column in pits.T)), axis=-1).reshape(-1, dim)

    optima = find_optima(lambda points: terms(points).sum(axis=1), starts(5000, dim))
    distances = cdist(optima.points, truth)
    assert distances.min(axis=1).max() < 2e-5
    assert len(set(distances.argmin(axis=1))) == len(optima)
    # Only basins that are slivers along a wall may be missed.
    assert distances.min(axis=0)[((truth > 0) & (truth < 1)).all(axis=1)].max() < 2e-5
    assert (
        optima.on_boundary == np.isin(truth[distances.argmin(axis=1)], [0, 1]).any(axis=1)
    ).all()
    assert optima.basins.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "dim"),
    [
        *((f"bbob:{number}:3", 2) for number in (2, 5, 6, 8, 9, 10, 11, 12, 13, 14)),
        *((f"bbob:{number}:2", 5) for number in (5, 6, 10, 13, 14)),
        ("formula:100*abs(x2-sin(x1))+0.1*x1^2", 2),
        ("formula:1e8*(x2-sin(2*x1))^2+x1^2", 2),
        ("formula:sqrt(abs(x1))+sqrt(abs(x2))", 2),
        ("formula:abs(x1)+abs(x2)+abs(x3)+abs(x4)+abs(x5)+abs(x6)", 6),
        ("formula:exp(10*(x1^2+x2^2))", 2),
    ],
)
def test_valleys_ridges_and_cusps_make_no_false_optima(name, dim):
    optima = find_optima(costs_of(name, dim), starts(150 if dim == 2 else 25, dim))
    assert len(optima) == 1
    assert not optima.plateau[0]


@pytest.mark.parametrize(
    ("formula", "dim", "nodes", "plateaus"),
    [
        ("3+0*x1", 1, 1, 1),
        ("3+0*x1", 2, 1, 1),
        ("3+0*x1", 10, 1, 1),
        ("sin(x1)^2+cos(x1)^2", 2, 1, 1),
        ("x1^2", 4, 1, 1),
        ("max(x1^2+x2^2,4)", 2, 1, 1),
        ("min(x1^2+x2^2,4)", 2, 2, 1),
        ("(x1^2+x2^2-4)^2", 2, 1, 1),
        ("abs(x1^2+x2^2-4)", 2, 1, 1),
        ("abs(x1*x2)", 2, 1, 1),
        # Three troughs and the two walls.
        ("sin(x1)^2", 2, 5, 5),
        # Two rings, four arcs of a third, and the four corners.
        ("cos(3*sqrt(x1^2+x2^2))", 2, 10, 6),
    ],
)
def test_a_connected_plateau_is_one_node(formula, dim, nodes, plateaus):
    network = build_network(costs_of(f"formula:{formula}", dim), starts(600, dim))
    assert (len(network), network.plateau.sum(), network.unconverged) == (nodes, plateaus, 0)


@pytest.mark.parametrize("shift", [0, 1e6])
@pytest.mark.parametrize(
    ("name", "nodes"), [("michalewicz", 2), ("formula:1-exp(-9*(x1^2+x2^2))", 1)]
)
def test_slopes_too_slight_for_floating_point_are_not_plateaus(name, nodes, shift):
    function = costs_of(name)
    network = build_network(lambda points: function(points) + shift, starts(500))
    assert (len(network), network.plateau.sum()) == (nodes, 0)
    assert network.unconverged > 50


def test_restarts_do_not_leap_out_of_a_narrow_optimum():
    problem = resolve(["eggholder"])[0]
    optima = find_optima(problem.costs, starts(3000))
    assert cdist(problem.to_box(optima.points), [[140.1806, 90.6887]]).min() < 1e-3


def test_a_constant_spline_has_one_node_of_no_depth():
    network = build_network(Spline(np.full((9, 9), 0.1)), starts(500))
    assert (len(network), network.depths[0], network.weights.tolist()) == (1, 0, [1])


def test_slight_noise_does_not_split_optima():
    smooth = costs_of("himmelblau")
    optima = find_optima(lambda x: smooth(x) + 1e-6 * np.sin(1e13 * x @ [1, 1.7]), starts(500))
    assert (len(optima), optima.plateau.sum()) == (4, 0)


def test_the_order_of_starts_does_not_matter():
    function, points = costs_of("schwefel"), starts(1500)
    order = np.random.default_rng(0).permutation(len(points))
    first, second = find_optima(function, points), find_optima(function, points[order])
    np.testing.assert_array_equal(first.points, second.points)
    np.testing.assert_array_equal(first.labels[order], second.labels)


def test_a_spline_has_its_functions_network():
    function = costs_of("griewank")
    grid = function(grid_points((129,) * 2).reshape(-1, 2)).reshape(129, 129)
    direct, splined = (build_network(f, starts(1000)) for f in (function, Spline(grid)))
    np.testing.assert_allclose(splined.points, direct.points, atol=1e-5)
    np.testing.assert_allclose(splined.basins, direct.basins, atol=0.003)
    np.testing.assert_allclose(splined.depths, direct.depths, atol=0.005)


def test_escape_weights_are_the_chances_of_jumping_the_ridge():
    network = build_network(two_pits, starts(400, 1), Rules(step=0.4, escapes=1000))
    # Jumps of more than 0.25 to one side cross the ridge: 0.15 in 0.8.
    np.testing.assert_allclose(network.weights, [0.8125, 0.1875, 0.1875, 0.8125], atol=0.04)
    np.testing.assert_allclose(network.basins, 0.5, atol=0.02)


def test_pivots_keep_the_optimum_so_they_never_worsen():
    network = build_network(costs_of("rastrigin"), starts(2000), Rules(edge_rule="pivot"))
    assert network.step == pytest.approx(pdist(network.points).mean())
    assert (network.costs[network.targets] <= network.costs[network.sources]).all()
    assert set(network.weights) <= {0.25, 0.5, 0.75, 1}
    assert (network.sources != network.targets).sum() > len(network)


def test_escapes_add_the_optima_that_few_starts_miss():
    network = build_network(costs_of("rastrigin"), starts(20), Rules(step=0.1))
    assert len(network) == 121
    assert (network.basins > 0).sum() <= 20
    assert network.unseen > 0.5
    np.testing.assert_allclose(np.bincount(network.sources, network.weights), 1)


@pytest.mark.parametrize(("dim", "limit"), [(2, 45), (3, 200), (4, 40)])
def test_the_node_limit_stops_growth_and_says_so(dim, limit):
    network = build_network(
        costs_of("rastrigin", dim), starts(30, dim), Rules(node_limit=limit, escapes=20)
    )
    assert network.truncated
    assert len(network) == limit
    np.testing.assert_allclose(np.bincount(network.sources, network.weights), 1)


def test_unseen_share_predicts_fresh_starts():
    function = costs_of("rastrigin", 3)
    network = build_network(function, starts(1000, 3), Rules(escapes=1, node_limit=10))
    fresh = find_optima(function, starts(1000, 3, seed=1))
    new = cdist(fresh.points, network.points).min(axis=1) > 1e-3
    assert network.unseen == pytest.approx(fresh.basins[new].sum(), abs=0.06)
    reached, unseen = rarefy(network, np.array([300, 1000]))
    assert reached[0] == pytest.approx(len(find_optima(function, starts(300, 3, seed=2))), rel=0.07)
    assert (reached[1], unseen[1]) == (len(network), network.unseen)


def test_undefined_parts_are_counted_and_have_no_nodes():
    network = build_network(costs_of("formula:sqrt(x1)+(x2-1)^2"), starts(400))
    np.testing.assert_allclose(network.points, [[0.5, 0.6]], atol=1e-3)
    assert network.undefined == pytest.approx(200, abs=8)
    with pytest.raises(InputError, match="no finite value"):
        build_network(costs_of("formula:log(-1-x1^2)"), starts(20))


@pytest.mark.parametrize("seed", range(3))
def test_moves_that_stop_early_on_a_spline_reach_the_optimum_that_a_whole_descent_does(seed):
    spline = Spline(costs_at(costs_of(f"bbob:21:{seed + 1}"), grid_points((129, 129))))
    atlas, moves = Atlas(spline, 2, smooth=True), starts(5000, seed=seed)
    atlas.file(descend(spline, starts(300, seed=9)))
    early = atlas.follow(moves, 0.01, np.inf)
    whole = atlas.file(descend(spline, moves))
    assert (early >= 0).all()
    assert np.mean(atlas.groups[early] == atlas.groups[whole]) > 0.995
