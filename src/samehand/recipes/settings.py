"""A recipe's settings: read from the command line's strings, and checked against their annotations."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from samehand.errors import SamehandError


@dataclass(frozen=True)
class Within:
    low: float
    high: float = 1e9


_TINY = 1e-9

Count = Annotated[int, Within(1)]
Whole = Annotated[int, Within(0)]
Positive = Annotated[float, Within(_TINY)]
Share = Annotated[float, Within(0, 1)]
HeldShare = Annotated[float, Within(0.01, 0.5)]

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def format_value(value: object) -> str:
    """A value as it is typed on the command line."""
    if isinstance(value, tuple | list):
        return ",".join(map(format_value, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def defaults(kind: type) -> dict[str, Any]:
    return {field.name: field.default for field in sorted(fields(kind), key=lambda one: one.kw_only is True)}


def described(kind: type) -> dict[str, dict[str, str]]:
    hints = get_type_hints(kind, include_extras=True)
    return {
        name: {"default": format_value(usual), "allowed": allowed(hints[name])}
        for name, usual in defaults(kind).items()
    }


def parsed(kind: type, name: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings as their annotated types, or an error that says what each may be."""
    hints, usual, values = get_type_hints(kind, include_extras=True), defaults(kind), {}
    for key, value in settings.items():
        setting = key.replace("-", "_")
        if setting not in usual:
            listed = ", ".join(f"{known}={format_value(default)}" for known, default in usual.items())
            raise SamehandError(f"{name} has no setting {key!r}.\nIts settings and their defaults: {listed}.")
        try:
            values[setting] = _parse(hints[setting], value)
        except ValueError, KeyError, TypeError:
            raise SamehandError(
                f"{name}: {setting} cannot be {value!r}.\nGive {allowed(hints[setting])}."
            ) from None
    return values


def allowed(hint: Any) -> str:
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated:
        if inner[1].low == _TINY:
            return "a number above 0"
        return f"{allowed(inner[0])} from {inner[1].low:g} to {inner[1].high:g}".replace(" to 1e+09", " up")
    if origin is Literal:
        return f"one of {', '.join(inner)}"
    if origin is tuple:
        return f"a list with commas, each {allowed(inner[0])}"
    return {int: "a whole number", float: "a number", bool: "true or false"}.get(hint, "a name")


def _parse(hint: Any, value: Any) -> Any:
    origin, inner = get_origin(hint), get_args(hint)
    if origin is tuple:
        items = (
            [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value
        )
        return tuple(_parse(inner[0], item) for item in items)
    if origin is Annotated:
        value = _parse(inner[0], value)
        fits = inner[1].low <= value <= inner[1].high
    elif origin is Literal:
        fits = value in inner
    elif hint is bool:
        return _TRUTHS[str(value).lower()]
    elif hint in (int, float, str):
        fits = hint is str or isinstance(value, (str, Integral if hint is int else Real))
        value = hint(value)
    else:
        fits = True
    if not fits:
        raise ValueError(value)
    return value
