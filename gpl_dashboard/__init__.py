"""See what a black-box optimisation problem looks like, and how far that picture can be trusted."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gpl_dashboard.errors import InputError

if TYPE_CHECKING:
    from gpl_dashboard.api import Study, analyse, compare, landscape, uncertainty

__all__ = ["InputError", "Study", "analyse", "compare", "landscape", "uncertainty"]


def __getattr__(name: str) -> Any:
    # The command imports this package too, and must answer --help without the numerical libraries.
    if name in __all__:
        return getattr(import_module("gpl_dashboard.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
