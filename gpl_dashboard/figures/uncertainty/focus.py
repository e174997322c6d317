"""What the Uncertainty tabs are looking at, and the controls that change it."""

from dataclasses import dataclass
from typing import Literal

from gpl_dashboard.figures.panels import Choice, Control, Slider, View
from gpl_dashboard.studies.uncertainty.result import UncertaintyResult
from gpl_dashboard.studies.uncertainty.subject import Fit, Subject


class UncertaintyView(View):
    problem: int = 0
    # By default the largest size, and its typical fit.
    samples: int | None = None
    fit: int | None = None
    realisation: int = 0
    optima: Literal["all", "resolved"] = "all"
    # The inputs that are drawn when there are more than two.
    first_input: int = 0
    second_input: int = 1
    metrics: str = ""


def _clamp(index: int, count: int) -> int:
    return min(max(index, 0), count - 1)


@dataclass(frozen=True)
class Focus:
    """A view, brought within what the result holds."""

    result: UncertaintyResult
    view: UncertaintyView

    @property
    def position(self) -> int:
        return _clamp(self.view.problem, len(self.result.subjects))

    @property
    def subject(self) -> Subject:
        return self.result.subjects[self.position]

    @property
    def samples(self) -> int:
        wanted = self.view.samples or max(self.subject.sizes)
        return min(self.subject.sizes, key=lambda samples: abs(samples - wanted))

    @property
    def fit(self) -> Fit:
        wanted = self.view.fit
        if wanted is None:
            return self.subject.typical_fit(self.samples)
        return min(self.subject.sizes[self.samples], key=lambda fit: abs(fit.index - wanted))

    @property
    def realisation(self) -> int:
        return _clamp(self.view.realisation, self.fit.realisations)

    @property
    def inputs(self) -> tuple[int, int]:
        """Two different inputs, unless there is only one."""
        dim = self.subject.dim
        if dim <= 2:
            return 0, dim - 1
        first, second = _clamp(self.view.first_input, dim), _clamp(self.view.second_input, dim)
        return first, (first + 1) % dim if first == second else second

    def controls(self, *fields: str) -> list[Control]:
        """Those for the problem and these fields, where there is anything to choose."""
        subject = self.subject
        labels = dict(enumerate(each.label for each in self.result.subjects))
        sizes = {samples: f"{samples:,}" for samples in subject.sizes}
        fits = {fit.index: str(fit.index + 1) for fit in subject.sizes[self.samples]}
        draws = {number: str(number + 1) for number in range(self.fit.realisations)}
        names = dict(enumerate(subject.frame.names)) if subject.dim > 2 else {}
        choices = [
            Choice("problem", "Problem", labels, self.position),
            Choice("optima", "Optima", {"all": "All", "resolved": "Resolved"}, self.view.optima),
            Choice("first_input", "Along", names, self.inputs[0]),
            Choice("second_input", "Against", names, self.inputs[1]),
        ]
        sliders = [
            Slider("samples", "Samples", sizes, self.samples),
            Slider("fit", "Fit", fits, self.fit.index, "Each fit has a sample of its own."),
            Slider("realisation", "Realisation", draws, self.realisation),
        ]
        offered: dict[str, Control] = {
            each.field: each for each in choices if len(each.options) > 1
        }
        offered |= {each.field: each for each in sliders if len(each.steps) > 1}
        return [offered[field] for field in ("problem", *fields) if field in offered]
