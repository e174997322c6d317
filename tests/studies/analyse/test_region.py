import numpy as np
import pytest

from gpl_dashboard.problems.tables.dataset import Axis
from gpl_dashboard.problems.tables.mixtures import Mixture
from gpl_dashboard.studies.analyse.region import Region


def random_region(seed):
    rng = np.random.default_rng(seed)
    lower, upper = rng.integers(0, 15, 4).tolist(), rng.integers(30, 90, 4).tolist()
    whole = rng.random(4) < (0, 0.5, 1)[seed % 3]
    axes = [Axis(f"p{n}", 0, 100, (lower[n], upper[n]), integer=whole[n]) for n in range(4)]
    axes.insert(2, Axis("rate", 1e-5, 1, (1e-4, 0.1), log=True))
    return Region(tuple(axes), (Mixture((3, 0, 4, 1), 100),))


@pytest.mark.parametrize("seed", range(9))
def test_every_design_stays_on_the_mixture_and_within_bounds(seed):
    region = random_region(seed)
    cube = np.vstack([region.sample(200, seed), np.zeros(4), np.ones(4)])
    designs = region.designs(cube)
    rounded, varied = region.rounded(designs), region.varied(designs, 0, designs[::-1, 0])
    for each in (designs, rounded, varied):
        np.testing.assert_allclose(each[:, [0, 1, 3, 4]].sum(axis=1), 100, atol=1e-9)
        assert (each > region.bounds[0] - 1e-9).all() and (each < region.bounds[1] + 1e-9).all()
    whole = [axis.integer for axis in region.axes]
    assert (rounded[:, whole] % 1 == 0).all() and abs(rounded - designs).max() < 1.6
    np.testing.assert_allclose(region.designs(region.cube(designs)), designs, atol=1e-9)


def test_samples_are_even_on_a_simplex():
    axes = tuple(Axis(name, 0, 1, (0, 1)) for name in "abcd")
    region = Region(axes, (Mixture((0, 1, 2, 3), 1),))
    ours = region.designs(region.sample(20_000, 0))
    dirichlet = np.random.default_rng(0).dirichlet(np.ones(4), 20_000)
    quantiles = (np.quantile(each, [0.1, 0.5, 0.9], axis=0) for each in (ours, dirichlet))
    np.testing.assert_allclose(*quantiles, atol=0.012)
