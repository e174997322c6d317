"""A network's findings and caveats in plain sentences."""

from collections.abc import Mapping
from math import isnan

import numpy as np

from gpl_dashboard.lon.coverage import unseen_optima
from gpl_dashboard.lon.network import Network
from gpl_dashboard.problems.problem import Problem
from gpl_dashboard.problems.sampling import describe_point
from gpl_dashboard.studies.networks import Frame
from gpl_dashboard.words import counted


def summary(
    problem: Problem, network: Network, metrics: Mapping[str, float], complete: bool
) -> list[str]:
    kind = ("maximum", "maxima") if problem.maximise else ("minimum", "minima")
    structure = _coverage(network, complete)
    if len(network) > 1 and not isnan(metrics["funnels"]):
        structure += (
            f" There {'is' if metrics['funnels'] == 1 else 'are'} "
            f"{counted(metrics['funnels'], 'funnel')}, and "
            f"{metrics['global_funnel_share']:.0%} of optima lead to the best without worsening."
        )
    census = _census(network, kind, complete)
    return [f"{problem.label} in {network.dim}-D: {census}.", _best(problem, network), structure]


def _census(network: Network, kind: tuple[str, str], complete: bool) -> str:
    # Descents stop on a level step of a slope, but nobody would call it an optimum.
    shelves = network.plateau & (network.depths == 0) & ~network.is_global
    proper = ~shelves
    found = counted(proper.sum(), *kind)
    # One long plateau can be found in pieces, so then the count is not even a lower bound.
    pieces = len(np.unique(network.costs[network.plateau & proper])) < network.plateau[proper].sum()
    census = f"{found} found" if complete else f"{'roughly' if pieces else 'at least'} {found}"
    parts = []
    if boundary := network.on_boundary[proper].sum():
        interior = proper.sum() - boundary
        split = f"{interior:,} interior and {boundary:,} " if interior else ""
        parts.append(f"{split}on the boundary")
    if plateaus := network.plateau[proper].sum():
        alone = proper.sum() == 1
        parts.append("a plateau" if alone else counted(plateaus, "is a plateau", "are plateaus"))
    if parts:
        census += f" ({'; '.join(parts)})"
    if shelves.any():
        census += (
            f", and {counted(shelves.sum(), 'flat shelf', 'flat shelves')} where descents stop"
        )
    return census


def _best(problem: Problem, network: Network) -> str:
    value = problem.sign * network.costs[0] + 0.0
    point = Frame.of(problem).to_inputs(network.points[0])
    ties = network.is_global.sum() - 1
    also = f" and at {counted(ties, 'other place')}" if ties else ""
    share = network.basins[network.is_global].sum()
    return (
        f"The best value found is {value:.7g}, at {describe_point(point)}{also}; "
        f"{100 * share:.3g}% of {network.starts:,} starts descend to it."
    )


def _coverage(network: Network, complete: bool) -> str:
    if complete and network.dim <= 2:
        return "A search of a fine grid shows no other optima."
    if complete:
        return "Each optimum was reached more than once, so any others have small basins."
    if network.unseen < 0.001:
        return "There may be more optima, with basins too small for these starts."
    more = unseen_optima(network) - (network.hits == 0).sum()
    estimate = f", which suggests at least {float(f'{more:.2g}'):,.0f} more" if more >= 2 else ""
    return (
        f"{100 * network.unseen:.3g}% of starts ended at an optimum that no other start reached"
        f"{estimate}. More starts would find more."
    )


def warnings(network: Network, spike: bool) -> list[str]:
    found = []
    starts = f"of {network.starts:,} starts"
    if network.undefined:
        found.append(
            f"The function is undefined or infinite around {network.undefined:,} {starts}. They "
            "belong to no basin."
        )
    if network.unconverged:
        found.append(
            f"{network.unconverged:,} {starts} stalled at points that restarts did not confirm, as "
            "happens on ridges and on rough, noisy or almost flat ground. They belong to no basin."
        )
    if spike:
        found.append("The best optimum is an abrupt spike: the function may be unbounded there.")
    elif not network.best_confirmed:
        found.append("Restarts did not confirm the best point, so the true optimum may be better.")
    if network.truncated:
        lost = f", and {network.lost:.0%} led outside the network" if network.lost > 0.01 else ""
        found.append(
            "The search reached the node limit, so the edges are only a sketch and funnels are not "
            f"counted: {network.escapes} moves were tried from each optimum{lost}."
        )
    elif network.lost > 0.01:
        found.append(
            f"{network.lost:.0%} of moves between optima reached none. Edge weights are shares of "
            "the rest."
        )
    return found
