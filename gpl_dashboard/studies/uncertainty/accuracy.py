"""The five error measures of Karatas, Goodfellow and Fieldsend's Table II."""

import math

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.model import standardise

# Each measure's label and definition.
ERRORS = {
    "rmse": ("RMSE", "The root of the mean squared error on independent test points."),
    "relative_rmse": ("Relative RMSE", "RMSE over the function's standard deviation."),
    "mape": ("MAPE (%)", "The mean error as a percentage of the value. Undefined if a value is 0."),
    "mae": ("MAE", "The mean absolute error."),
    "r2": ("R²", "The share of the function's variance that the model explains."),
}


def errors_of(predicted: Floats, actual: Floats) -> dict[str, float]:
    """NaN where a measure is undefined."""
    misses, spread = np.abs(predicted - actual), standardise(actual)[2]
    rmse = math.hypot(*misses) / math.sqrt(len(misses))
    relative = rmse / spread if spread else math.nan
    return {
        "rmse": rmse,
        "relative_rmse": relative,
        "mape": 100 * float(np.mean(misses / np.abs(actual))) if actual.all() else math.nan,
        "mae": float(misses.mean()),
        "r2": 1 - relative * relative,
    }
