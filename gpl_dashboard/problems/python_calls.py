"""Evaluating a user's Python function on a batch of points."""

import threading
from dataclasses import dataclass

import numpy as np

from gpl_dashboard.arrays import Floats
from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.python_function import PythonFunction
from gpl_dashboard.problems.sampling import describe_point

# Users' functions need not be thread-safe.
_LOCK = threading.RLock()


@dataclass(frozen=True)
class PointByPoint:
    wrapped: PythonFunction

    def __call__(self, points: Floats) -> Floats:
        values = np.empty(len(points))
        with _LOCK:
            # The function gets a copy, which it is free to change.
            for row, point in enumerate(points.copy()):
                try:
                    values[row] = float(np.asarray(self.wrapped.function(point)).item())
                except Exception as error:
                    raise InputError(
                        f"{self.wrapped.name} must give one number, but at "
                        f"{describe_point(points[row])} it led to {type(error).__name__}: {error}",
                        "problems",
                    ) from error
        return values
