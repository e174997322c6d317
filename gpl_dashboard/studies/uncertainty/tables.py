"""An uncertainty study's tables, for one problem each."""

from collections import Counter

import numpy as np
import pandas as pd

from gpl_dashboard.studies.uncertainty.accuracy import ERRORS
from gpl_dashboard.studies.uncertainty.subject import Fit, Subject, split_variance

HELP = {
    "problem": "The function that is sampled.",
    "samples": "The evaluations that each model is fitted to.",
    "fits": "The models of this size, each on a fresh sample.",
    "fit": "Its number among the fits of this size.",
    "metric": "The Metrics tab gives each one's definition.",
    "truth": "The metric of the function's own network.",
    "median": "The median over all realisations.",
    "kernel": "The kernel that was chosen; in a summary, the one chosen most often.",
    "resolution": "Shallower optima are lost in the model's error. It is four times the "
    "leave-one-out RMSE for a good model, and a larger multiple for a poor one.",
    "resolved": "The median count of optima at least as deep as the resolution, over realisations.",
    "low": "The 5th percentile over realisations.",
    "high": "The 95th percentile over realisations.",
    "true_resolved": "How many of the function's own optima are that deep.",
    "coverage": "The share of fits whose 5th to 95th percentiles hold their true count.",
    "holds": "Whether the 5th to 95th percentiles hold the true count.",
    "gp_mean": "The metric of the GP mean's network: the median over fits.",
    "sd_fits": "The standard deviation that comes from which points were sampled.",
    "sd_realisations": "The standard deviation among the realisations of one fit.",
    **{key: definition for key, (_, definition) in ERRORS.items()},
}


def _counts(fit: Fit) -> dict[str, float]:
    low, middle, high = fit.interval
    counts = {"resolved": middle, "low": low, "high": high, "true_resolved": fit.true_count}
    return {"r2": fit.record["errors"]["r2"], "resolution": fit.resolution, **counts}


def summary(subject: Subject) -> pd.DataFrame:
    """Each size's typical fit, and how often the intervals of all its fits were right."""
    return pd.DataFrame(
        {
            "samples": samples,
            "fits": len(fits),
            "kernel": Counter(fit.kernel.name for fit in fits).most_common(1)[0][0],
            **_counts(subject.typical_fit(samples)),
            "coverage": np.mean([fit.holds for fit in fits]),
        }
        for samples, fits in subject.sizes.items()
    )


def fits(subject: Subject) -> pd.DataFrame:
    return pd.DataFrame(
        {"samples": fit.samples, "fit": fit.index + 1, "kernel": fit.kernel.name}
        | _counts(fit)
        | {"holds": fit.holds}
        | fit.record["errors"]
        | {f"length_x{axis + 1}": length for axis, length in enumerate(fit.length_scales)}
        for fit in subject.fits
    )


def errors(subject: Subject) -> pd.DataFrame:
    """Each measure's mean and standard deviation over the fits."""
    by_size = fits(subject).astype(dict.fromkeys(ERRORS, float)).groupby("samples")
    table = by_size[list(ERRORS)].agg(["mean", "std"])
    table.columns = pd.Index([name for key in ERRORS for name in (key, f"{key}_sd")])
    return table.reset_index()


def _percentiles(values: np.ndarray) -> list[float]:
    defined = values[np.isfinite(values)]
    return np.percentile(defined, [5, 50, 95]).tolist() if len(defined) else [np.nan] * 3


def metrics_at(subject: Subject, samples: int) -> pd.DataFrame:
    rows = []
    for metric in subject.sizes[samples][0].record["metrics"]:
        values = subject.values(samples, metric)
        low, median, high = _percentiles(values)
        between, within = np.sqrt(split_variance(values))
        mean = _percentiles(np.array(subject.mean_values(samples, metric), dtype=float))[1]
        rows.append(
            {"samples": samples, "metric": metric, "truth": subject.true_value(samples, metric)}
            | {"gp_mean": mean, "median": median, "low": low, "high": high}
            | {"sd_fits": between, "sd_realisations": within}
        )
    return pd.DataFrame(rows)


def metrics(subject: Subject) -> pd.DataFrame:
    return pd.concat([metrics_at(subject, samples) for samples in subject.sizes], ignore_index=True)


def realisations(subject: Subject) -> pd.DataFrame:
    parts = [
        pd.DataFrame(
            {"samples": fit.samples, "fit": fit.index + 1}
            | {"realisation": np.arange(fit.realisations) + 1}
            | fit.record["metrics"]
        )
        for fit in subject.fits
    ]
    return pd.concat(parts, ignore_index=True)
