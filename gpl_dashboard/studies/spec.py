"""What every study's settings share.

Spec modules import no numerical library at import time, so that `--help` answers at once.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from gpl_dashboard.errors import InputError


def setting(default: Any, title: str, help: str, *, advanced: bool = False, **limits: Any) -> Any:
    """One setting, as the form, the command and the library all show it. `...` means required."""
    return Field(
        default, title=title, description=help, json_schema_extra={"advanced": advanced}, **limits
    )


def _as_list(given: object) -> object:
    if isinstance(given, str):
        return [part.strip() for part in given.split(",") if part.strip()]
    return [given] if isinstance(given, int | float) else given


# Lets a tuple setting be given as one item, or as text with commas between the items.
CommaSeparated = BeforeValidator(_as_list)
Ascending = AfterValidator(lambda items: tuple(sorted(set(items))))


@dataclass(frozen=True)
class Example:
    """Settings that one click runs."""

    key: str
    title: str
    description: str
    settings: Mapping[str, Any]
    # The view that it opens in, if not the default.
    view: Mapping[str, Any] | None = None


class SpecError(InputError):
    """Settings that failed validation, with one message for each field at fault."""

    def __init__(self, messages: Mapping[str, str]) -> None:
        super().__init__("; ".join(f"{field}: {text}" for field, text in messages.items()))
        self.messages = dict(messages)


class Spec(BaseModel):
    """The settings that decide a study's numbers. Those that only redraw belong to its view."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    study: ClassVar[str]
    question: ClassVar[str]
    # The field that the command takes as its arguments, and the library function first.
    subject: ClassVar[str]
    examples: ClassVar[tuple[Example, ...]] = ()
    # The smallest settings that reach every compiled kernel; a spare runner warms up on them.
    warm_up: ClassVar[tuple[Mapping[str, Any], ...]] = ()

    seed: Annotated[int, Field(ge=0, lt=2**32)] = setting(
        0, "Seed", "The same seed gives the same numbers."
    )

    @classmethod
    def paper_settings(cls, given: Mapping[str, Any]) -> dict[str, Any] | None:
        """What `preset="paper"` sets where `given` does not, or None if there is no such preset."""
        return None

    def check(self) -> None:
        """Raise InputError for faults that need the problems themselves, or several fields."""

    def upload_digests(self) -> tuple[str, ...]:
        """The stored uploads that this spec refers to."""
        return ()

    @classmethod
    def build(cls, settings: Mapping[str, Any]) -> Self:
        """Apply any preset and validate fully. `model_validate` alone reopens a stored spec."""
        given = dict(settings)
        if (preset := given.pop("preset", None)) is not None:
            paper = cls.paper_settings(given)
            if preset != "paper" or paper is None:
                raise SpecError({"preset": f"{cls.study} has no preset named {preset!r}."})
            given = paper | given
        try:
            spec = cls.model_validate(given)
            spec.check()
        except ValidationError as error:
            raise SpecError(_messages(error, cls.subject)) from None
        except InputError as error:
            field = error.field if error.field in cls.model_fields else cls.subject
            raise SpecError({str(field): str(error)}) from None
        return spec


def nothing_chosen(subject: str) -> str:
    return f"Choose a {subject.removesuffix('s')} first."


def _messages(error: ValidationError, subject: str) -> dict[str, str]:
    messages: dict[str, str] = {}
    for fault in error.errors():
        field = str(fault["loc"][0]) if fault["loc"] else subject
        text = fault["msg"].removeprefix("Value error, ").replace("Input should", "Must")
        if fault["type"] == "missing" and field == subject:
            text = nothing_chosen(subject)
        elif fault["type"] == "extra_forbidden":
            text = f"There is no setting named {fault['loc'][-1]!r}."
        messages.setdefault(field, text if text.endswith(".") else f"{text}.")
    return messages


def dimension(most: int) -> Any:
    help = "Number of inputs. By default the problem's own, or else 2."
    return setting(None, "Dimension", help, ge=1, le=most)


class FunctionSpec(Spec):
    """Settings of the studies that evaluate functions."""

    dim: int | None = dimension(most=40)
    bounds: str | None = setting(
        None,
        "Bounds",
        "The box, as -5:5 or -5:10,0:15. It applies to formulas and Python functions, or to every "
        "problem if there are none of those.",
        advanced=True,
        max_length=2000,
    )
    maximise: bool = setting(
        False,
        "Maximise",
        "Look for maxima. It applies to the same problems as the bounds.",
        advanced=True,
    )
