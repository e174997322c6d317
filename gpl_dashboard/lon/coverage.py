"""What the number of starts that hit each optimum says about the optima that none hit."""

import numpy as np

from gpl_dashboard.arrays import Floats, Ints
from gpl_dashboard.lon.network import Network


def unseen_optima(network: Network) -> float:
    """Chao's bias-corrected lower estimate of how many optima the starts could yet reach."""
    once, twice = (network.hits == 1).sum(), (network.hits == 2).sum()
    return float(once * (once - 1) / (2 * (twice + 1)))


def rarefy(network: Network, starts: Ints) -> tuple[Floats, Floats]:
    """The optima reached and the unseen share to expect from fewer of the same starts."""
    hits, optima = np.unique(network.hits[network.hits > 0], return_counts=True)
    dropped = 1 - starts[:, None] / network.starts
    return (1 - dropped**hits) @ optima, hits * dropped ** (hits - 1) @ optima / network.starts
