import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import dendrogram, linkage
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.manifold import TSNE, smacof

from gpl_dashboard.comparison import agreement, embedding
from gpl_dashboard.comparison.clustering import Tree
from gpl_dashboard.comparison.goodness import goodness


def distances_in(dim, count=30, seed=0):
    return squareform(pdist(np.random.default_rng(seed).normal(size=(count, dim))))


def test_mds_recovers_a_plane_and_strains_no_more_than_scikit_learn_otherwise():
    flat, solid = distances_in(2), distances_in(5)
    assert_allclose(pdist(embedding.mds(flat)), squareform(flat), atol=1e-8)
    _, peer = smacof(solid, n_init=1, random_state=0, normalized_stress=False)
    assert np.sum((pdist(embedding.mds(solid)) - squareform(solid)) ** 2) < 1.02 * peer


def test_tsne_has_scikit_learns_objective_and_minimises_it_as_well():
    distances = distances_in(5)
    neighbours = embedding.perplexity(len(distances))
    wanted = squareform(embedding.affinities(distances, neighbours))

    def divergence(places):
        closeness = 1 / (1 + pdist(places, "sqeuclidean"))
        return 2 * np.sum(wanted * np.log(wanted * 2 * closeness.sum() / closeness))

    peer = TSNE(perplexity=neighbours, metric="precomputed", method="exact", init="random")
    peer.set_params(random_state=0).fit(distances)
    assert divergence(peer.embedding_) == pytest.approx(peer.kl_divergence_, rel=0.02)
    assert (
        divergence(embedding.tsne(distances, embedding.mds(distances))) < 1.1 * peer.kl_divergence_
    )


@pytest.mark.parametrize(
    "line", [[0, 0], [0, 5], [0, 0, 0, 0, 0], [0, 0, 0, 0, 90], [1, 1, 2, 2, 3]]
)
def test_few_or_identical_problems_get_finite_faithful_maps(line):
    distances = abs(np.subtract.outer(line, line)).astype(float)
    scaled = embedding.mds(distances)
    for places in (scaled, embedding.tsne(distances, scaled)):
        assert np.isfinite(places).all()
        assert embedding.faithfulness(distances, places)["neighbours_kept"] == 1


def test_agreement_is_spearmans_and_falls_for_an_unrelated_matrix():
    first, second = distances_in(3).round(), distances_in(3, seed=1)
    expected = spearmanr(squareform(first), squareform(second)).statistic
    assert agreement.rank_correlation(first, second) == pytest.approx(expected)
    assert agreement.neighbours_kept(second, second**2, 5) == 1
    assert agreement.neighbours_kept(distances_in(3), second, 5) < 0.4


def test_excess_sets_the_least_difference_against_the_most_noise():
    crossed = np.array([[[1.0, 30], [20, 4]], [[5, 40], [50, 2]]])
    assert agreement.excess_over_resampling(crossed)[0, 1] == 20 / 5


@pytest.mark.parametrize("method", ["average", "complete", "single"])
def test_the_tree_is_laid_out_as_scipy_draws_it(method):
    distances = distances_in(3, count=9)
    drawn = dendrogram(linkage(squareform(distances), method, optimal_ordering=True), no_plot=True)
    tree = Tree.of(distances, method)
    assert tree.order.tolist() == drawn["leaves"]
    tops = {
        (np.mean(x) - 5) / 10: y[1] for x, y in zip(drawn["icoord"], drawn["dcoord"], strict=True)
    }
    assert dict(zip(tree.places[9:], tree.heights[9:], strict=True)) == pytest.approx(tops)
    assert tree.joins_above(0)[-1] == 7


def test_goodness_follows_its_definitions():
    actual = np.array([1.0, 2, 3, 6])
    expected = {"nmse": 1 / 12, "r2": 1 - 1 / 3.5, "rmse": 1, "poor": True}
    assert goodness(actual + 1, actual) == pytest.approx(expected)
    assert np.isnan(goodness(actual - 4, actual)["nmse"])
    assert not goodness(np.ones(3), np.ones(3))["poor"] and goodness(actual, np.ones(4))["poor"]
