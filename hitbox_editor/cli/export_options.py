"""The flags that `export` and `check --target` share, made from the table of formats."""

from collections.abc import Mapping
from typing import Any

import click

from hitbox_editor.exporters import EXPORTERS, Option
from hitbox_editor.exporters.options import OptionError, option_value

_METAVARS = {"number": "N", "scale": "SX[,SY]", "text": "TEXT"}
_OPPOSITES = {"y_down": "--y-up"}


def format_flags() -> list[click.Parameter]:
    """Returns a flag for each export option. Its value is None unless it is given."""
    users: dict[str, dict[str, Option]] = {}
    for exporter in EXPORTERS.values():
        for option in exporter.options:
            users.setdefault(option.name, {})[exporter.key] = option
    return [_flag(options) for options in users.values()]


def chosen_options(target: str | None, flags: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the given flags as export options. A flag that the target lacks is a usage error."""
    known = {option.name: option for option in EXPORTERS[target].options} if target else {}
    chosen = {}
    for name, value in flags.items():
        if value is None:
            continue
        if name not in known:
            cause = f"does not apply to {target}" if target else "needs --target"
            raise click.UsageError(f"{_flag_name(name)} {cause}")
        try:
            chosen[name] = option_value(known[name], value)
        except OptionError as error:
            raise click.BadParameter(error.reason, param_hint=_flag_name(name)) from None
    return chosen


def _flag_name(name: str) -> str:
    return "--" + name.replace("_", "-")


def _flag(users: Mapping[str, Option]) -> click.Option:
    option = next(iter(users.values()))
    by_default: dict[str, list[str]] = {}
    for key, each in users.items():
        by_default.setdefault(_default(each), []).append(key)
    defaults = "; ".join(f"{', '.join(keys)}: {default}" for default, keys in by_default.items())
    flag, text = _flag_name(option.name), f"{option.help} [{defaults}]"
    if option.type == "bool":
        opposite = _OPPOSITES.get(option.name, f"--no-{flag[2:]}")
        return click.Option([f"{flag}/{opposite}", option.name], default=None, help=text)
    metavar = _METAVARS.get(option.type) or "|".join(option.choices)
    return click.Option([flag, option.name], metavar=metavar, help=text)


def _default(option: Option) -> str:
    if option.inherit:
        return "as in FILE"
    if option.type == "bool":
        return "on" if option.default else "off"
    return f"{option.default:g}" if option.type == "number" else str(option.default)
