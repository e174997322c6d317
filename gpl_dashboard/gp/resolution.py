"""How deep an optimum must be before a model can tell it from its own error."""

import math

import numpy as np

from gpl_dashboard.gp.model import Model

ERRORS_PER_RESOLUTION = 4
# Grids, splines and descents have errors of their own. This is a share of the values' spread.
_NUMERICAL_FLOOR = 1e-3


def resolution(model: Model, *, noisy: bool = False) -> float:
    """Four times the leave-one-out error, in the values' units.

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
        variance = max(
            variance - (inferred if noisy else data.standard_known_noise) * weight, own, 0
        )
    return data.scale * max(ERRORS_PER_RESOLUTION * math.sqrt(variance), _NUMERICAL_FLOOR)
