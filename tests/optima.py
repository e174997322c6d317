from gpl_dashboard.lon.atlas import Atlas
from gpl_dashboard.lon.descent import descend


def find_optima(function, starts):
    """The optima that the starts descend to, without edges or depths."""
    atlas = Atlas(function, starts.shape[1], smooth=False)
    return atlas.optima(atlas.file(descend(function, starts)))[0]
