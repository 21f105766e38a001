"""All that a program can depend on, as a list of facts. As a script, it prints those of the code on the path.

It starts from the public packages and the two commands, so it runs on the release and on today's code.
"""

import ast
import enum
import importlib
import inspect
import json
import re
import runpy
import typing
from collections.abc import Mapping
from pathlib import Path
from unittest import mock

import click
import typer

PACKAGES = ("battleship_client", "battleship_client.bots", "battleship_shared", "battleship_shared.strategy")
NEEDS = " needs "
"""Marks what a caller must supply. Unlike other facts, these may be dropped and may not be added."""
_SPECIAL_METHODS = {
    "__aenter__",
    "__aexit__",
    "__call__",
    "__contains__",
    "__getitem__",
    "__iter__",
    "__len__",
}


def breaks(released, current):
    """The facts that a program written against `released` would miss, and the new demands on it."""
    released, current = set(released), set(current)
    lost = [f"lost: {fact}" for fact in released - current if NEEDS not in fact]
    demands = [fact for fact in current - released if NEEDS in fact and fact.split(NEEDS)[0] in released]
    return sorted(lost + [f"new: {fact}" for fact in demands])


def surface():
    from battleship_shared.protocol.schema import json_schema

    facts = {*schema_facts(json_schema()), *variable_facts()}
    for package in map(importlib.import_module, PACKAGES):
        for name in package.__all__:
            facts.update(python_facts(f"{package.__name__}.{name}", getattr(package, name)))
    facts.update(
        command_facts("battleship", typer.main.get_command(_entry("battleship_client", typer.Typer)))
    )
    facts.update(command_facts("battleship-server", _entry("battleship_server", click.Command)))
    return sorted(facts)


def python_facts(path, thing):
    yield path
    if members := typing.get_args(thing):
        yield from (f"{path} includes {getattr(each, '__name__', each)}" for each in members)
    elif inspect.isclass(thing):
        yield from _class_facts(path, thing)
    elif inspect.isroutine(thing):
        awaited, iterated = inspect.iscoroutinefunction(thing), inspect.isasyncgenfunction(thing)
        yield f"{path} is {'awaited' if awaited else 'iterated' if iterated else 'called'}"
        yield from _parameter_facts(path, thing)
    elif isinstance(thing, enum.Enum):
        yield f"{path} = {thing.value!r}"
    elif isinstance(thing, str | int | float):
        yield f"{path} = {thing!r}"
    elif isinstance(thing, Mapping | tuple | list):
        yield from (f"{path} includes {each}" for each in thing)


def _class_facts(path, kind):
    ours = [base for base in kind.__mro__ if base.__module__.split(".")[0] == kind.__module__.split(".")[0]]
    yield from (f"{path} is a {base.__name__}" for base in kind.__mro__ if base.__module__ == "builtins")
    if issubclass(kind, enum.Enum):
        for member in kind:
            yield from python_facts(f"{path}.{member.name}", member)
    elif hasattr(kind, "__struct_fields__") or any("__init__" in vars(base) for base in ours):
        yield from _parameter_facts(path, kind)
    for position, name in enumerate(getattr(kind, "__match_args__", ())):
        yield f"{path} matches {name} at {position}"
    for base in ours:
        for name in {*vars(base), *inspect.get_annotations(base), *_assigned_attributes(base)}:
            if not name.startswith("_") or name in _SPECIAL_METHODS:
                member = getattr(kind, name, None)
                yield from python_facts(f"{path}.{name}", member if inspect.isroutine(member) else None)


def _assigned_attributes(kind):
    for node in ast.walk(ast.parse(inspect.getsource(kind))):
        match node:
            case ast.Attribute(value=ast.Name(id="self"), ctx=ast.Store()):
                yield node.attr


def _parameter_facts(path, function):
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"{path} takes any more {each.kind.description}"
            continue
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{path} takes {each.name} at {position}"
        if each.kind is not each.POSITIONAL_ONLY:
            yield f"{path} takes {each.name} by name"
        required = each.default is each.empty
        default = "a function" if inspect.isfunction(each.default) else repr(each.default)
        yield f"{path}{NEEDS}{each.name}" if required else f"{path} defaults {each.name} to {default}"


def _entry(package, kind):
    """The application that `python -m package` would call."""
    with mock.patch.object(kind, "__call__", autospec=True) as call:
        runpy.run_module(package, run_name="__main__")
    return call.call_args.args[0]


def command_facts(path, command):
    yield path
    prefix = command.context_settings.get("auto_envvar_prefix")
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        for name in (
            [f"argument {arguments.index(each)}"] if each in arguments else each.opts + each.secondary_opts
        ):
            flag = f"{path} {name}"
            yield f"{flag} takes {'no value' if getattr(each, 'is_flag', False) else 'a value'}"
            yield from (f"{flag} accepts {choice}" for choice in _choices(each))
            if each.required:
                yield f"{path}{NEEDS}{name}"
            elif isinstance(each.default, str | int | float):
                yield f"{flag} defaults to {each.default}"
            if each.multiple:
                yield f"{flag} can be repeated"
            if variable := each.envvar or (prefix and each.expose_value and f"{prefix}_{each.name.upper()}"):
                yield f"{flag} reads {variable}"
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from command_facts(f"{path} {name}", subcommand)


def _choices(parameter):
    kind = getattr(parameter, "type_descriptor", None) or parameter.type
    return getattr(kind, "choices", None) or ()


def variable_facts():
    """The variables that the client reads by itself, and not through a flag."""
    for file in Path(importlib.import_module("battleship_client").__file__).parent.rglob("*.py"):
        for name in re.findall(r'"(BATTLESHIP_[A-Z_]+|NO_COLOR)"', file.read_text(encoding="utf-8")):
            yield f"battleship reads {name}"


def schema_facts(schema):
    commands = set(schema["$defs"]["Command"]["discriminator"]["mapping"].values())
    for name, definition in schema["$defs"].items():
        path = f"schema {name}"
        yield from _type_facts(path, definition)
        verb = NEEDS if f"#/$defs/{name}" in commands else " always has "
        yield from (f"{path}{verb}{field}" for field in definition.get("required", ()))


def _type_facts(path, definition):
    yield path
    if kind := definition.get("type") or definition.get("$ref"):
        yield f"{path} can be {kind.removeprefix('#/$defs/')}"
    yield from (f"{path} can be {value!r}" for value in definition.get("enum", ()))
    if "default" in definition:
        yield f"{path} defaults to {definition['default']!r}"
    for choice in definition.get("anyOf", ()):
        yield from _type_facts(path, choice)
    if items := definition.get("items"):
        yield from _type_facts(f"{path}[]", items)
    for field, inner in definition.get("properties", {}).items():
        yield from _type_facts(f"{path}.{field}", inner)


if __name__ == "__main__":
    print(json.dumps(surface()))
