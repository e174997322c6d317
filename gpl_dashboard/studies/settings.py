"""A model's settings described once, for the form, the command and the library's help."""

from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel


@dataclass(frozen=True)
class Setting:
    name: str
    title: str
    help: str
    # bool, int, float, str, tuple, dict, or a class of the product's own.
    kind: Any
    choices: tuple[str, ...] = ()
    # None where there is none, or where the study works it out.
    default: Any = None
    advanced: bool = False


def settings_of(model: type[BaseModel]) -> list[Setting]:
    """In the order declared, with the seed last."""
    found = []
    for name, field in model.model_fields.items():
        kind = _main_type(field.annotation)
        choices = get_args(kind) if get_origin(kind) is Literal else ()
        extra = field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}
        found.append(
            Setting(
                name=name,
                title=field.title or name,
                help=field.description or "",
                kind=str if choices else get_origin(kind) or kind,
                choices=choices,
                default=None
                if field.is_required()
                else field.get_default(call_default_factory=True),
                advanced=bool(extra.get("advanced")),
            )
        )
    return sorted(found, key=lambda setting: setting.name == "seed")


def _main_type(annotation: Any) -> Any:
    if get_origin(annotation) in (Union, UnionType, Annotated):
        return _main_type(next(part for part in get_args(annotation) if part is not NoneType))
    return annotation


def as_typed(value: Any) -> str:
    """A setting's value as a user would type it."""
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def flag(name: str, value: bool = True) -> str:
    """The command's option for a setting, or for turning it off."""
    if not value:
        return "--minimise" if name == "maximise" else flag(f"no_{name}")
    return f"--{name.replace('_', '-')}"
