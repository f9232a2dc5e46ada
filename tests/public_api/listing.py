"""Lists the public names with their signatures, and every command's flags.

`python -m tests.public_api.listing` rewrites the listing in docs/api.md.
"""

import importlib
import inspect
import re

import click

from tests.inputs import ROOT

PAGE = ROOT / "docs" / "api.md"
MODULES = {
    "hitbox_editor.authoring": None,
    "hitbox_editor.runtime": None,
    "hitbox_editor.adapters.pygame_adapter": None,
    "hitbox_editor.adapters.pymunk_adapter": None,
    "hitbox_editor.exporters": None,
    "hitbox_editor.storage.hitbox_file": ["open_document", "save_document"],
    "hitbox_editor.edits.items": ["new_zone_name"],
    "hitbox_editor.edits.shapes": ["add_outline"],
    "hitbox_editor.gui.tools.base": ["Tool"],
}
"""The public names of each public module. None stands for its `__all__`."""

_ATTRIBUTES = {
    "Animation": "durations_ms events frames loop name properties",
    "Document": "animations frames images properties scale y_axis",
    "Event": "name properties step",
    "Frame": "image image_frame name origin point points properties region rotated size to_hull to_image "
    "flipped_x flipped_y trim_offset vertices zone zones",
    "Point": "angle kind name position properties",
    "Problem": "animation code fix frame message point position severity zone",
    "Reach": "closest dead_zones farthest placements ranges steps",
    "ReachStep": "active closest dead_zones duration_ms frame name ranges start_ms zones",
    "Zone": "circles colour hidden is_empty kind locked name properties triangles vertex_ids",
}
"""What scripts and exporters may read of the model's classes. Their constructors are internal."""


def _parameters(function):
    bare = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self" and not each.name.startswith("_")
    ]
    return str(inspect.Signature(bare))


def _assigned(cls):
    return re.findall(r"\bself\.(\w+)(?=(?:, self\.\w+)*(?::[^=\n]+)? = )", inspect.getsource(cls))


def _members(cls, only=None):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("hitbox_editor")]
    names = {name for base in ours for name in [*vars(base), *inspect.get_annotations(base)]}
    names |= {name for base in ours for name in _assigned(base)}
    assert names >= set(only or ()), f"{cls.__name__} has lost a public attribute"
    for name in sorted(name for name in only or names if not name.startswith("_")):
        member = getattr(cls, name, None)
        is_method = inspect.isfunction(member) or inspect.ismethod(member)
        yield name + (_parameters(member) if is_method else "")


def _module_lines(module_name, names):
    module = importlib.import_module(module_name)
    for name in sorted(names or module.__all__):
        value = getattr(module, name)
        if inspect.isclass(value) and value.__module__.startswith("hitbox_editor.model"):
            yield from (f"{name}.{member}" for member in _members(value, _ATTRIBUTES[name].split()))
        elif inspect.isclass(value) and value.__module__.startswith("hitbox_editor.authoring"):
            yield from (f"{name}.{member}" for member in _members(value))
        elif inspect.isclass(value) and value.__module__.startswith("hitbox_editor"):
            yield name + ("" if issubclass(value, Exception) else _parameters(value))
            yield from (f"{name}.{member}" for member in _members(value))
        else:
            yield name + (_parameters(value) if inspect.isfunction(value) else "")


def _command_lines():
    from hitbox_editor.cli.group import cli

    context = click.Context(cli)
    for name in cli.list_commands(context):
        for parameter in cli.get_command(context, name).params:
            if isinstance(parameter, click.Option):
                choices = [f" {choice}" for choice in getattr(parameter.type, "choices", ())]
                for flag in [*parameter.opts, *parameter.secondary_opts]:
                    yield from (f"{name} {flag}{choice}" for choice in choices or [""])


def listing():
    """Returns the lines of each public module, and those of the command line, by heading."""
    modules = {module: list(_module_lines(module, names)) for module, names in MODULES.items()}
    return modules | {"hitbox-editor": list(_command_lines())}


def as_markdown(sections):
    return "\n".join(
        f"## `{heading}`\n\n```text\n" + "\n".join(lines) + "\n```\n" for heading, lines in sections.items()
    )


def from_markdown(path):
    found = re.findall(r"^## `(.*?)`\n\n```text\n(.*?)```", path.read_text(encoding="utf-8"), re.M | re.S)
    return {heading: block.splitlines() for heading, block in found}


if __name__ == "__main__":
    introduction = PAGE.read_text(encoding="utf-8").partition("## `")[0]
    PAGE.write_text(introduction + as_markdown(listing()), encoding="utf-8", newline="\n")
