"""From a scan's peaks to the most likely RBF model with one length scale.

A Newton step usually needs the kernel matrix's inverse, but only for the log determinant's
derivatives. That term is smooth and the scan has tabulated it, so a step here costs one Cholesky
factor and O(N²) more. The factors' exact determinants correct the table as the climb goes on.
"""

import math
from collections.abc import Callable

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.elementary import compiled, decay
from gpl_dashboard.gp.kernels import Kernel
from gpl_dashboard.gp.lapack import solve_lower
from gpl_dashboard.gp.model import Data, Model
from gpl_dashboard.gp.scan_surface import LOG_RATIOS, Peak, Surface

# A gain in log likelihood that is not worth another factorisation.
_TOLERANCE = 0.1
_MOST_PEAKS, _MOST_STEPS = 3, 15
# How far the first step may go, in log length scale and log noise ratio.
_REACH = np.array([0.1, 1.0])
# A step along each just to measure a slope.
_PROBE = np.array([0.01, 0.25])
# How far, in log length scale, the table's error in one place says anything about another.
_NEAR = 0.15
_TICKS = 25


def polish(data: Data, surface: Surface) -> Model:
    """Climb from each peak that could be the highest."""
    first, *others = surface.peaks()[:_MOST_PEAKS]
    best = _climb(data, surface, first)
    for peak in others:
        if peak.ceiling > best.log_likelihood + _TOLERANCE:
            best = max(best, _climb(data, surface, peak), key=lambda model: model.log_likelihood)
    return best


def _climb(data: Data, surface: Surface, peak: Peak) -> Model:
    tabulated = surface.spline(surface.log_determinants, degree=5)
    # Each place tried, and how far the interpolated log determinant was out there.
    tried, errors = [], []

    def model_at(place: Floats) -> Model:
        kernel = Kernel.of("rbf", data.points.shape[1], math.exp(place[0]))
        model = Model(data, kernel, math.exp(place[1]))
        tried.append(place)
        errors.append(2 * np.log(model.factor.diagonal()).sum() - tabulated(*place).item())
        return model

    def predicted(axes: Floats) -> Floats:
        """The log likelihood on a grid, up to a constant."""
        steps = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1) - place
        misfit = steps @ slopes + 0.5 * np.sum(steps @ curvature * steps, axis=-1)
        return surface.likelihood(misfit, tabulated(*axes) + _error_terms(steps) @ correction)

    place, reach = np.array([peak.log_length, peak.log_ratio]), _REACH
    model, error = model_at(place), errors[-1]
    slopes, curvature = misfit_derivatives(model)
    for _ in range(_MOST_STEPS):
        offsets = np.array(tried) - place
        near = abs(offsets[:, 0]) < _NEAR
        terms, changes = _error_terms(offsets[near]), np.array(errors)[near] - error
        correction = np.linalg.lstsq(terms, changes, rcond=1e-2)[0]
        proposal = _highest(predicted, surface, place, reach)
        if (predicted(proposal[:, None]) - predicted(place[:, None])).item() < _TOLERANCE:
            # The table's slopes may be out: along the length scale always, and along the noise
            # if its values are. Stop only once the places tried can show that.
            doubtful = 2 if max(map(abs, errors)) > 3 * _TOLERANCE else 1
            measured = (offsets[near] / _PROBE)[:, :doubtful]
            if np.linalg.matrix_rank(measured, tol=0.4) == doubtful:
                break
            axis = np.argmin(np.linalg.norm(measured, axis=0))
            proposal = place + np.eye(2)[axis] * _PROBE * np.where(place < 0, 1, -1)
        trial = model_at(proposal)
        if trial.log_likelihood > model.log_likelihood:
            place, model, error = proposal, trial, errors[-1]
            slopes, curvature = misfit_derivatives(model)
            reach = np.minimum(2 * reach, 3 * _REACH)
        else:
            reach = reach / 2
    return model


def _error_terms(steps: Floats) -> Floats:
    """The interpolation's error varies mostly with the length scale, whose grid is coarse."""
    along, across = steps[..., 0] / (2 * _NEAR), steps[..., 1] / 20
    return np.stack([along, across, 2 * along**2], axis=-1)


def _highest(
    predicted: Callable[[Floats], Floats], surface: Surface, place: Floats, reach: Floats
) -> Floats:
    """The best place within reach, by ever finer grids."""
    lowest = np.maximum(place - reach, [surface.log_lengths[0], LOG_RATIOS[0]])
    highest = np.minimum(place + reach, [surface.log_lengths[-1], LOG_RATIOS[-1]])
    for zoom in (1, 4, 16):
        axes = np.clip(place + np.linspace(-reach, reach, _TICKS) / zoom, lowest, highest).T
        place = axes[[0, 1], divmod(predicted(axes).argmax(), _TICKS)]
    return place


def misfit_derivatives(model: Model) -> tuple[Floats, Floats]:
    """The gradient and Hessian of log yᵀ(K + λI)⁻¹y, in log length scale and log λ."""
    alpha = model.coefficients
    columns = np.array((model.data.points * model.kernel.rates).T, order="C")
    # The first and second derivatives of K + λI along each parameter, times α.
    once, twice = np.array([[alpha, model.noise_ratio * alpha]] * 2)
    _length_derivatives(columns, alpha, once[0], twice[0], np.empty(len(alpha)))
    misfit = model.data.standard_values @ alpha
    slopes, whitened = -(once @ alpha) / misfit, solve_lower(model.factor, once.T)
    curvature = (2 * whitened.T @ whitened - np.diag(twice @ alpha)) / misfit
    return slopes, curvature - np.outer(slopes, slopes)


@compiled
def _length_derivatives(
    columns: Floats, alpha: Floats, once: Floats, twice: Floats, squares: Floats
) -> None:
    for i in range(len(alpha)):
        for j in range(len(alpha)):
            squares[j] = 0.0
        for column in columns:
            here = column[i]
            for j in range(len(alpha)):
                squares[j] += (column[j] - here) ** 2
        first = second = 0.0
        for j in range(len(alpha)):
            term = squares[j] * decay(0.5 * squares[j]) * alpha[j]
            first += term
            second += term * (squares[j] - 2)
        once[i], twice[i] = first, second
