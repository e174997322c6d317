"""The model of a table: a scale for the objective, and one or two Gaussian processes on it."""

from dataclasses import asdict, dataclass, replace
from typing import Self

import numpy as np
from scipy.special import chdtri

from gpl_dashboard.arrays import BatchFunction, Floats
from gpl_dashboard.gp.fitting import PILOT_POINTS, fit, refine
from gpl_dashboard.gp.model import Data, Model
from gpl_dashboard.gp.realisations import Realisation, mean_function, realise
from gpl_dashboard.gp.resolution import resolution
from gpl_dashboard.gp.selection import fit_best, leave_one_out_scores
from gpl_dashboard.problems.tables.dataset import Dataset, merge_replicates
from gpl_dashboard.studies.analyse.scales import Scale, plausible_scales
from gpl_dashboard.studies.task import Record

# A 90% interval reaches this many standard deviations either side.
Z90 = 1.6448536269514722
# Scales are compared on at most this many designs.
_SCALE_POINTS = 200
# In log density per design: what a non-linear scale must gain, and what makes caution needless.
_SCALE_LEAD, _DECISIVE_LEAD = 0.05, 0.25
_CAUTIOUS_KERNEL = "matern32"


def part_of(dataset: Dataset, designs: np.ndarray) -> Dataset:
    """The designs with these ascending indices, each with all its replicates."""
    kept = np.isin(dataset.design_of, designs)
    return replace(
        dataset,
        designs=dataset.designs[designs],
        evaluations=dataset.evaluations[kept],
        design_of=np.searchsorted(designs, dataset.design_of[kept]),
        rows=dataset.rows[kept],
    )


def merged_costs(dataset: Dataset, scale: Scale) -> tuple[Floats, np.ndarray, float]:
    return merge_replicates(scale.to_costs(dataset.evaluations), dataset.design_of)


def noise_weights(counts: np.ndarray, averaging: float) -> Floats:
    return 1 - averaging + averaging / counts


def _data(dataset: Dataset, scale: Scale, averaging: float = 0.0) -> Data:
    costs, counts, variance = merged_costs(dataset, scale)
    # A few replicates measure the noise only roughly, so the floor is its lower 95% limit.
    freedom = int((counts - 1).sum())
    floor = variance * freedom / chdtri(freedom, 0.05) if averaging and freedom else 0.0
    return Data(dataset.points, costs, noise_weights(counts, averaging), floor)


@dataclass(frozen=True, eq=False)
class Surrogate:
    """Points are on the unit cube and outputs are costs. The models are equally likely."""

    scale: Scale
    # The share of an evaluation's noise that replicates average away. The rest is the design's.
    averaging: float
    models: tuple[Model, ...]
    # Multiplies every doubt, where validation has shown the models to be too sure of themselves.
    widening: float = 1.0

    @property
    def constant(self) -> bool:
        return self.models[0].data.constant

    @property
    def length_scales(self) -> Floats:
        return np.min([model.kernel.length_scales for model in self.models], axis=0)

    @property
    def noise_variance(self) -> float:
        return float(np.mean([model.noise_variance for model in self.models]))

    def predict(self, points: Floats) -> tuple[Floats, Floats]:
        """The function's mean and standard deviation, without the noise."""
        means = np.array([model.mean(points) for model in self.models])
        variances = np.array([model.deviation(points) ** 2 for model in self.models])
        deviations = np.sqrt(variances.mean(axis=0) + means.var(axis=0))
        return means.mean(axis=0), self.widening * deviations

    def interval(self, means: Floats, deviations: Floats) -> Floats:
        """Rows of medians, lower and upper 90% limits, in the user's units."""
        ends = self.scale.to_values(means + Z90 * np.array([-deviations, deviations]))
        return np.array([self.scale.to_values(means), *np.sort(ends, axis=0)])

    def mean_function(self) -> BatchFunction:
        means = [mean_function(model) for model in self.models]
        first, last = means[0], means[-1]
        return first if first is last else lambda points: (first(points) + last(points)) / 2

    def realisation(self, number: int, seed: int) -> Realisation:
        return realise(self.models[number % len(self.models)], seed, self.widening)

    def resolution(self) -> float:
        return self.widening * float(np.mean([resolution(model) for model in self.models]))

    def usual_doubt(self) -> float:
        """The function's typical standard deviation at a design, had that not been evaluated."""
        variances = [
            np.median(model.leave_one_out[1] ** 2 - model.noise_variance * model.data.noise_weights)
            for model in self.models
        ]
        return self.widening * max(float(np.mean(variances)), 0.0) ** 0.5

    def refitted(self, dataset: Dataset, seed: int) -> Self:
        """The same scale and kernels, tuned to other data."""
        data = _data(dataset, self.scale, self.averaging)
        return replace(self, models=tuple(refine(m.on(data), seed=seed) for m in self.models))

    def to_record(self) -> Record:
        models = [model.to_record() for model in self.models]
        return {"scale": asdict(self.scale), "averaging": self.averaging, "models": models}

    @classmethod
    def from_record(cls, dataset: Dataset, record: Record) -> Self:
        scale, averaging = Scale(**record["scale"]), record["averaging"]
        data = _data(dataset, scale, averaging)
        return cls(scale, averaging, tuple(Model.from_record(data, m) for m in record["models"]))


def fit_surrogate(dataset: Dataset, seed: int) -> Surrogate:
    scale, best = _on_best_scale(dataset, seed)
    data, models = best.data, [best]
    # On few designs, the kernel that scores best is often too sure of itself.
    if (
        len(data) <= PILOT_POINTS
        and not data.constant
        and models[0].kernel.name != _CAUTIOUS_KERNEL
    ):
        cautious = fit(data, _CAUTIOUS_KERNEL, seed=seed)
        lead = np.mean(leave_one_out_scores(models[0]) - leave_one_out_scores(cautious))
        models += [cautious] * bool(lead < _DECISIVE_LEAD)
    surrogate = Surrogate(scale, 0.0, tuple(models))

    _, counts, measured = merged_costs(dataset, scale)
    if not measured or data.constant:
        return surrogate
    unexplained = max(surrogate.noise_variance - measured * float(np.mean(1 / counts)), 0)
    return replace(surrogate, averaging=measured / (measured + unexplained)).refitted(dataset, seed)


def _on_best_scale(dataset: Dataset, seed: int) -> tuple[Scale, Model]:
    """The scale on which the other designs best predict each value, and the model there."""
    scales = plausible_scales(dataset.evaluations, dataset.sign, dataset.log_objective)
    sample = dataset
    if len(scales) > 1 and len(dataset.designs) > _SCALE_POINTS:
        order = np.random.default_rng(seed).permutation(len(dataset.designs))
        sample = part_of(dataset, np.sort(order[:_SCALE_POINTS]))
    models = {scale: fit_best(_data(sample, scale), seed) for scale in scales}

    def score(scale: Scale) -> float:
        """In the user's units, so that scales compare."""
        data = models[scale].data
        if data.constant:
            return -np.inf
        densities = leave_one_out_scores(models[scale]) - scale.log_slopes(data.values)
        return densities.mean() - np.log(data.scale) - _SCALE_LEAD * (scale.kind != "linear")

    best = max(scales, key=score) if len(scales) > 1 else scales[0]
    return best, models[best] if sample is dataset else fit_best(_data(dataset, best), seed)
