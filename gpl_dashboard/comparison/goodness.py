"""How well a model predicts values that it has not seen."""

import math

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.model import standardise

# A model that explains less of the variance than this is marked wherever it is shown.
POOR_R2 = 0.8


def goodness(predicted: Floats, actual: Floats) -> dict[str, float | bool]:
    """NMSE is Saleem, Gallagher and Wood's. Undefined measures are NaN."""
    rmse = math.sqrt(np.mean((predicted - actual) ** 2))
    product = float(predicted.mean() * actual.mean())
    spread = standardise(actual)[2]
    r2 = 1 - (rmse / spread) ** 2 if spread else math.nan
    return {
        "nmse": rmse**2 / product if product > 0 else math.nan,
        "r2": r2,
        "rmse": rmse,
        "poor": r2 < POOR_R2 if spread else rmse > 1e-12 * abs(float(actual[0])),
    }
