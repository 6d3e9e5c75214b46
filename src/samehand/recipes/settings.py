"""A recipe's settings: their types, and their validation by pydantic, from values or from strings."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from annotated_types import Interval
from pydantic import BeforeValidator, ConfigDict, TypeAdapter, ValidationError

from samehand.errors import SamehandError

_LARGEST = 1_000_000_000


def within(low: float, high: float = _LARGEST) -> Interval:
    return Interval(ge=low, le=high)


Count = Annotated[int, within(1)]
Whole = Annotated[int, within(0)]
Positive = Annotated[float, Interval(gt=0, le=_LARGEST)]
Share = Annotated[float, within(0, 1)]
HeldShare = Annotated[float, within(0.01, 0.5)]


def format_value(value: object) -> str:
    """A value as it is typed on the command line."""
    if isinstance(value, tuple | list):
        return ",".join(map(format_value, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def described(kind: type) -> dict[str, dict[str, str]]:
    """Each setting's default, and what it may be, in words."""
    hints = get_type_hints(kind, include_extras=True)
    return {
        field.name: {"default": format_value(field.default), "allowed": _allowed(hints[field.name])}
        for field in sorted(fields(kind), key=lambda field: field.kw_only is True)
    }


def parsed(kind: type, name: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings as their annotated types, or an error that says what each may be."""
    hints, known, values = get_type_hints(kind, include_extras=True), described(kind), {}
    for key, value in settings.items():
        setting = key.replace("-", "_")
        if setting not in known:
            listed = ", ".join(f"{other}={about['default']}" for other, about in known.items())
            raise SamehandError(f"{name} has no setting {key!r}.\nIts settings and their defaults: {listed}.")
        try:
            values[setting] = _adapter(hints[setting]).validate_python(value)
        except ValidationError:
            raise SamehandError(
                f"{name}: {setting} cannot be {value!r}.\nGive {known[setting]['allowed']}."
            ) from None
    return values


@cache
def _adapter(hint: Any) -> TypeAdapter[Any]:
    return TypeAdapter(_lenient(hint), config=ConfigDict(arbitrary_types_allowed=True))


def _lenient(hint: Any) -> Any:
    """A tuple may be given as a string with commas, and a name as a path."""
    if get_origin(hint) is tuple:
        item = _lenient(get_args(hint)[0])
        return Annotated[tuple[item, ...], BeforeValidator(_split_commas)]  # type: ignore[valid-type]
    return Annotated[str, BeforeValidator(str)] if hint is str else hint


def _split_commas(value: object) -> object:
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


def _allowed(hint: Any) -> str:
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated:
        kind, bounds = _allowed(inner[0]), inner[1]
        if bounds.gt is not None:
            return f"{kind} above {bounds.gt:g}"
        return f"{kind} from {bounds.ge:g} " + ("up" if bounds.le == _LARGEST else f"to {bounds.le:g}")
    if origin is Literal:
        return f"one of {', '.join(inner)}"
    if origin is tuple:
        return f"a list with commas, each {_allowed(inner[0])}"
    return {int: "a whole number", float: "a number", bool: "true or false"}.get(hint, "a name")
