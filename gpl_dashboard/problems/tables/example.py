"""The example table: a two-layer anti-reflection coating on glass, measured with noise.

Reflectance follows the characteristic-matrix formula of thin-film optics. To write the table again:
`python -m gpl_dashboard.problems.tables.example > gpl_dashboard/problems/tables/coating.csv`.
"""

import numpy as np
import pandas as pd

from gpl_dashboard.arrays import Floats
from gpl_dashboard.problems.sampling import design

# Refractive indices: magnesium fluoride outside, then zirconia, then crown glass.
LAYERS, GLASS = (1.38, 2.05), 1.52
WAVELENGTHS_NM = np.linspace(500, 600, 11)
LOWER_NM, UPPER_NM = np.array([40, 40]), np.array([380, 340])


def reflectance(thicknesses: Floats, wavelengths: Floats = WAVELENGTHS_NM) -> Floats:
    """In per cent at normal incidence, averaged over the wavelengths. The outer layer is first."""
    electric, magnetic = np.array(1.0), np.array(GLASS)
    for index, thickness in zip(LAYERS[::-1], thicknesses.T[::-1], strict=True):
        phase = 2 * np.pi * index * thickness[:, None] / wavelengths
        electric, magnetic = (
            electric * np.cos(phase) + 1j * magnetic * np.sin(phase) / index,
            1j * index * electric * np.sin(phase) + magnetic * np.cos(phase),
        )
    return 100 * (abs((electric - magnetic) / (electric + magnetic)) ** 2).mean(axis=1)


def example_csv() -> str:
    """110 designs, ten of them made twice, and two measurements that failed."""
    rng = np.random.default_rng(1)
    designs = (LOWER_NM + design("lhs", 110, 2, seed=1) * (UPPER_NM - LOWER_NM)).round(1)
    designs = np.vstack([designs, designs[:10]])
    measured = reflectance(designs) + rng.normal(0, 0.15, len(designs))
    measured[[37, 81]] = np.nan
    columns = {
        "Sample": np.arange(1, len(designs) + 1),
        "MgF2 layer (nm)": designs[:, 0],
        "ZrO2 layer (nm)": designs[:, 1],
        "Reflectance (%)": measured.round(2),
    }
    return pd.DataFrame(columns).to_csv(index=False, lineterminator="\n")


if __name__ == "__main__":
    print(example_csv(), end="")
