"""How deep an optimum must be before a model can tell it from its own error."""

import math

import numpy as np

from gpl_dashboard.gp.model import Model

# A good model's resolution is this many times its leave-one-out error.
ERRORS_PER_RESOLUTION = 4
# A poor model has missed whole features, and those are far deeper than its typical error. Its
# worst surprise shows how much deeper. The calibration benchmark checks this weight.
_WEIGHT_OF_SURPRISE = 3
# Grids, splines and descents have errors of their own. This is a share of the values' spread.
_NUMERICAL_FLOOR = 1e-3


def resolution(model: Model, *, noisy: bool = False) -> float:
    """A multiple of the leave-one-out error, in the values' units.

    Noise in the evaluations is no error of the model's, so any measured noise is taken out first,
    down to the posterior's own variance. With `noisy`, so is the noise that the model inferred.
    """
    data = model.data
    if data.constant:
        return 0.0
    errors, deviations = (part / data.scale for part in model.leave_one_out)
    variance = float(np.mean(errors**2))
    if noisy or data.known_noise:
        weight = float(np.mean(data.noise_weights))
        inferred = model.standard_signal * model.noise_ratio
        own = float(np.mean(deviations**2)) - inferred * weight
        noise = inferred if noisy else data.standard_known_noise
        variance = max(variance - noise * weight, own, 0)
    error, surprises = math.sqrt(variance), np.square(errors / deviations)
    worst = math.sqrt(surprises.max() / surprises.mean())
    multiple = ERRORS_PER_RESOLUTION + _WEIGHT_OF_SURPRISE * worst * math.sqrt(error)
    return data.scale * max(multiple * error, _NUMERICAL_FLOOR)
