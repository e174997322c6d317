"""The five error measures of Karatas, Goodfellow and Fieldsend's Table II."""

import math

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.model import standardise
from gpl_dashboard.gp.scores import rmse_and_r2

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
    rmse, r2 = rmse_and_r2(predicted, actual)
    return {
        "rmse": rmse,
        "relative_rmse": rmse / spread if spread else math.nan,
        "mape": 100 * float(np.mean(misses / np.abs(actual))) if actual.all() else math.nan,
        "mae": float(misses.mean()),
        "r2": r2,
    }
