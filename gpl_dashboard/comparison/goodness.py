"""How well a model predicts values that it has not seen."""

import math

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.scores import rmse_and_r2

# A model that explains less of the variance than this is marked wherever it is shown.
POOR_R2 = 0.8


def goodness(predicted: Floats, actual: Floats) -> dict[str, float | bool]:
    """NMSE is Saleem, Gallagher and Wood's. Undefined measures are NaN."""
    rmse, r2 = rmse_and_r2(predicted, actual)
    predicted_mean, actual_mean = float(predicted.mean()), float(actual.mean())
    same_sign = np.sign(predicted_mean) * np.sign(actual_mean) > 0
    # Dividing before multiplying keeps very small values in range.
    return {
        "nmse": (rmse / predicted_mean) * (rmse / actual_mean) if same_sign else math.nan,
        "r2": r2,
        "rmse": rmse,
        "poor": rmse > 1e-12 * abs(float(actual[0])) if math.isnan(r2) else r2 < POOR_R2,
    }
