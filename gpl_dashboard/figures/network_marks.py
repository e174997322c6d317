"""A network's nodes and edges as traces, at whatever places a plot gives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gpl_dashboard.arrays import Bools, Floats, Ints
from gpl_dashboard.figures import theme
from gpl_dashboard.figures.network_ground import Trace, compact
from gpl_dashboard.lon.network import Network
from gpl_dashboard.studies.networks import Frame

_MOST_NODES, _MOST_DOTS, _MOST_EDGES, _MOST_ARROWS = 250, 2500, 850, 250
# The least probability of each class of edge, with its width and opacity.
_EDGE_CLASSES = ((0.4, 3.0, 0.9), (0.2, 2.0, 0.8), (0.08, 1.2, 0.6), (0.0, 0.6, 0.45))
_ALONG = np.linspace(0, 1, 9)[:, None, None]


@dataclass(frozen=True, eq=False)
class Shown:
    """The part of a network that a plot has room for."""

    network: Network
    frame: Frame
    selected: int | None
    # Drawn in full, drawn as dots, and hidden as too shallow.
    nodes: Ints
    dots: Ints
    shallow: int
    edges: Ints
    edges_left_out: int

    @classmethod
    def of(
        cls,
        network: Network,
        frame: Frame,
        min_depth: float = 0.0,
        selected: int | None = None,
        eligible_edges: Bools | None = None,
    ) -> "Shown":
        if selected is not None and not 0 <= selected < len(network):
            selected = None
        sources, targets, depths = network.sources, network.targets, frame.depths(network)
        chosen = np.arange(len(network)) == selected
        deep = (depths >= min_depth) | network.is_global | chosen
        own = chosen[sources] | chosen[targets]
        near = np.isin(np.arange(len(network)), targets[chosen[sources]])
        # Basin and rank, unlike depth, favour optima that lie together and so have edges to show.
        favour = network.basins.round(2) + 2.0 * network.is_global + 4.0 * near + 8.0 * chosen
        ranked = np.argsort(-favour, kind="stable")
        nodes, dots = np.split(ranked[deep[ranked]], [_MOST_NODES])
        wanted = deep[sources] & deep[targets] & (sources != targets)
        if eligible_edges is not None:
            wanted &= eligible_edges
        edges = np.flatnonzero(wanted & np.isin(sources, nodes) & np.isin(targets, nodes))
        edges = edges[np.argsort(-(network.weights + own)[edges], kind="stable")[:_MOST_EDGES]]
        left_out = int(wanted.sum()) - len(edges)
        return cls(network, frame, selected, nodes, dots, int((~deep).sum()), edges, left_out)

    @property
    def omissions(self) -> str:
        """Sentences on what is left out, each after a space."""
        parts = [f"{self.shallow:,} shallower optima are hidden"] if self.shallow else []
        if len(self.dots):
            rest = (
                f", and {over:,} are left out" if (over := len(self.dots) - _MOST_DOTS) > 0 else ""
            )
            dots = min(len(self.dots), _MOST_DOTS)
            parts.append(f"{dots:,} optima with smaller basins or worse values are only dots{rest}")
        if self.edges_left_out:
            parts.append(f"{self.edges_left_out:,} lesser edges are left out")
        return "".join(f" {part}." for part in parts)


def _placed(places: Floats) -> Trace:
    columns = zip("xyz", places.T, strict=False)
    kind = "scatter3d" if places.shape[1] == 3 else "scatter"
    return {"type": kind} | {axis: compact(column) for axis, column in columns}


def edge_traces(
    shown: Shown, places: Floats, on_map: bool, bow: Floats | None = None
) -> list[Trace]:
    """Arcs whose middles `bow` moves: by default to the right, clear of the way back."""
    network, edges = shown.network, shown.edges
    sources, targets, weights = (
        network.sources[edges],
        network.targets[edges],
        network.weights[edges],
    )
    start, way = places[sources], places[targets] - places[sources]
    if bow is None:
        spans = np.ptp(places, axis=0)
        spans = np.where(spans > 0, spans, spans.max() or 1.0)
        bow = (0.02 if len(shown.dots) else 0.08) * (way / spans)[:, ::-1] * [1, -1] * spans
    arcs = start + _ALONG * way + 4 * _ALONG * (1 - _ALONG) * bow
    own = np.zeros(len(edges), dtype=bool) if shown.selected is None else sources == shown.selected
    faint = (0.55 if own.any() else 1.0) * (0.6 if len(shown.dots) else 1.0)
    traces = []
    for mine, colour in ((False, theme.WHITE if on_map else theme.GREY), (True, theme.ORANGE)):
        left = own == mine
        for least, width, opacity in _EDGE_CLASSES:
            drawn, left = left & (weights >= least), left & (weights < least)
            if drawn.any():
                strength = 1.0 if mine else opacity * faint
                arrows = places.shape[1] == 2 and (mine or len(edges) <= _MOST_ARROWS)
                pen = theme.translucent(colour, strength)
                traces += _lines(arcs[:, drawn], pen, width + mine, arrows)
    return traces


def _lines(arcs: Floats, colour: str, width: float, arrows: bool) -> list[Trace]:
    def broken(paths: Floats) -> Trace:
        gaps = np.full((1, *paths.shape[1:]), np.nan)
        places = np.concatenate([paths, gaps]).swapaxes(0, 1).reshape(-1, paths.shape[2])
        return _placed(places) | {"hoverinfo": "skip", "showlegend": False}

    thickness = width * (2 if arcs.shape[2] == 3 else 1)
    lines = broken(arcs) | {"mode": "lines", "line": {"color": colour, "width": thickness}}
    if not arrows:
        return [lines]
    sizes = [0, 5 + 2 * width, 0] * arcs.shape[1]
    head: Trace = {"symbol": "arrow", "angleref": "previous", "size": sizes, "color": colour}
    head |= {"line": {"width": 0}, "opacity": 1}
    return [lines, broken(arcs[4:6]) | {"mode": "markers", "marker": head}]


def node_traces(
    shown: Shown, places: Floats, on_map: bool, colours: Sequence[str] | np.ndarray | None = None
) -> list[Trace]:
    """Markers whose area follows the basin, and whose `customdata` is the node."""
    network, nodes = shown.network, shown.nodes
    solid = places.shape[1] == 3
    largest = np.clip(190 / np.sqrt(len(nodes)), 12, 26)
    sizes = np.maximum(
        4.5 if len(shown.dots) else 6,
        largest * np.sqrt(network.basins / (network.basins.max() or 1)),
    )
    sizes *= 0.9 if solid else 1
    plain_fill = theme.WHITE if on_map else theme.BLUE
    fills = np.full(len(network), plain_fill) if colours is None else np.asarray(colours)

    def markers(name: str, members: Ints, marker: dict[str, Any]) -> Trace:
        return (
            _placed(places[members])
            | {
                "mode": "markers",
                "name": name,
                "marker": {"opacity": 1, "line": {"color": theme.INK, "width": 1}} | marker,
                "customdata": members.tolist(),
                "hovertext": _descriptions(shown, members),
                "hoverinfo": "text",
                "showlegend": True,
            }
            | ({} if solid else {"cliponaxis": False})
        )

    traces = []
    if len(dots := shown.dots[:_MOST_DOTS]):
        dot = {"size": 3, "color": fills[dots].tolist(), "opacity": 0.6, "line": {"width": 0}}
        # The reading explains them. In a legend they would look like the others, or not show.
        traces.append(markers("Lesser optimum", dots, dot) | {"showlegend": False})
    is_global, on_boundary = network.is_global[nodes], network.on_boundary[nodes]
    for name, members, symbol in (
        ("Optimum", nodes[~is_global & ~on_boundary], "circle"),
        ("On the boundary", nodes[~is_global & on_boundary], "square"),
    ):
        if len(members):
            style = {"size": sizes[members].round(1).tolist(), "color": fills[members].tolist()}
            traces.append(markers(name, members, style | {"symbol": symbol}))
    best = nodes[is_global]
    star = {"size": np.maximum(sizes[best], largest * 0.6).round(1).tolist(), "symbol": "diamond"}
    star |= {"color": theme.GLOBAL_OPTIMUM, "line": {"color": theme.WHITE, "width": 1.5}}
    traces.append(markers("Global optimum", best, star))
    if shown.selected is not None:
        ring = {"size": sizes[shown.selected] + 12, "symbol": "circle-open", "color": theme.ORANGE}
        chosen = np.array([shown.selected])
        traces.append(markers("Selected", chosen, ring | {"line": {"width": 3}}))
    return traces


def _descriptions(shown: Shown, members: Ints) -> list[str]:
    network, frame = shown.network, shown.frame
    names = [theme.plain(name) for name in frame.names]
    value_name = theme.plain(frame.value_name)
    about = "about " if network.depth_estimated else ""
    return [
        f"<b>{'Plateau' if network.plateau[node] else 'Optimum'} {node + 1}</b>"
        f"<br>{value_name} = {value:.6g}<br>"
        + ", ".join(f"{name} = {x:.4g}" for name, x in zip(names[:4], place, strict=False))
        + (", …" if len(names) > 4 else "")
        + f"<br>basin {network.basins[node]:.2%}, depth {about}{depth:.3g}"
        for node, place, value, depth in zip(
            members.tolist(),
            frame.to_inputs(network.points[members]).tolist(),
            frame.to_values(network.costs[members]).tolist(),
            frame.depths(network)[members].tolist(),
            strict=True,
        )
    ]
