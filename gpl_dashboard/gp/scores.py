"""How near predictions are to the actual values."""

import math

from gpl_dashboard.arrays import Floats
from gpl_dashboard.gp.model import standardise


def rmse_and_r2(predicted: Floats, actual: Floats) -> tuple[float, float]:
    """R² is NaN if the actual values are constant. Very large or small values stay in range."""
    rmse, spread = (
        math.hypot(*(predicted - actual)) / math.sqrt(len(actual)),
        standardise(actual)[2],
    )
    return rmse, 1 - (rmse / spread) * (rmse / spread) if spread else math.nan
