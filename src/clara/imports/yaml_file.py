"""Reading a YAML file into a model, with errors that name the line, the place and the cause."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from clara.errors import ClaraError
from clara.imports.files import read_text

M = TypeVar("M", bound=BaseModel)

MOST_BYTES = 5_000_000
_MOST_VALUES = 1_000_000
"""Counted after aliases are expanded, which can make a small file enormous."""
_MOST_DEPTH = 30
_MOST_PROBLEMS = 10
_CUT_OFF = re.compile(r" +#\d")
_SHAPES = {
    "a list": ("list_type", "tuple_type", "set_type", "frozen_set_type"),
    "keys and values": ("dict_type", "model_type", "model_attributes_type"),
    "text (put it in quotes if it holds a colon)": ("string_type",),
}


def read_yaml(path: Path, model: type[M]) -> M:
    """Scalars reach the model as typed: `off`, `010` and `6:30` are text until it says otherwise."""
    text = read_text(path, MOST_BYTES)
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        start = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        raise ClaraError(f"{path}, line {line}: this is not valid YAML: {error.problem}{start}.") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise ClaraError(f"{path}, line {line}: a control character is not allowed in YAML.") from None
    except RecursionError:
        raise ClaraError(f"{path} is nested more than {_MOST_DEPTH} deep.") from None
    if root is None:
        raise ClaraError(f"{path} is empty.")
    try:
        return model.model_validate(_Values(path, text).of(root, 0))
    except ValidationError as error:
        problems = sorted({_problem(root, model, details) for details in error.errors()})
        lines = [f"{path}, line {line}: {why}" for line, why in problems[:_MOST_PROBLEMS]]
        more = [f"...and {len(problems) - len(lines)} more."] if len(problems) > len(lines) else []
        raise ClaraError("\n".join(lines + more)) from None


class _Values:
    def __init__(self, path: Path, text: str) -> None:
        self._path, self._text, self._count = path, text, 0

    def of(self, node: yaml.Node, depth: int) -> Any:
        self._count += 1
        if self._count > _MOST_VALUES or depth > _MOST_DEPTH:
            raise self._error(node, f"the file has over {_MOST_VALUES:,} values or {_MOST_DEPTH} levels")
        if isinstance(node, yaml.SequenceNode):
            return [self.of(item, depth + 1) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth)
        bare = isinstance(node, yaml.ScalarNode) and node.style is None
        if bare and _CUT_OFF.match(self._text, node.end_mark.index):
            raise self._error(node, "'#' starts a comment, which cuts this value off. Put it in quotes")
        return None if bare and node.value in ("", "~", "null") else node.value

    def _mapping(self, node: yaml.MappingNode, depth: int) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key, "a key must be plain text")
            if key.value in found:
                raise self._error(key, f"the key {key.value!r} appears twice")
            found[key.value] = self.of(value, depth + 1)
        return {**found.pop("<<"), **found} if isinstance(found.get("<<"), dict) else found

    def _error(self, node: yaml.Node, why: str) -> ClaraError:
        return ClaraError(f"{self._path}, line {node.start_mark.line + 1}: {why}.")


def _problem(root: yaml.Node, model: type[BaseModel], error: ErrorDetails) -> tuple[int, str]:
    node, parent, line, place = root, root, root.start_mark.line, ""
    for step in error["loc"]:
        if isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            node = node.value[step]
            line, place = node.start_mark.line, f"{place} {step + 1}"
        elif isinstance(node, yaml.MappingNode):
            # A step that is not a key here names a branch of a union, or a key that is missing.
            for key, value in [pair for pair in node.value if pair[0].value == step]:
                parent, node, line, place = node, value, key.start_mark.line, f"{place} > {step}"
    place = place.lstrip(" >")
    return line + 1, f"{place + ': ' if place else ''}{_cause(error, model, parent).rstrip('.')}."


def _cause(error: ErrorDetails, model: type[BaseModel], parent: yaml.Node) -> str:
    kind, given = error["type"], error["input"]
    if kind == "missing":
        return f"{error['loc'][-1]!r} is missing"
    if kind == "extra_forbidden":
        siblings = {key.value for key, _ in parent.value} if isinstance(parent, yaml.MappingNode) else set()
        return _unknown_key(str(error["loc"][-1]), given, siblings, model)
    if given is None:
        return "it needs a value"
    if kind == "value_error":
        return error["msg"].removeprefix("Value error, ")
    expected = next((f"expected {shape}" for shape, kinds in _SHAPES.items() if kind in kinds), None)
    why = expected or error["msg"].replace("Input should be", "expected")
    return f"{why}, not {given[:80]!r}" if isinstance(given, str) else why


def _unknown_key(key: str, value: object, siblings: set[str], model: type[BaseModel]) -> str:
    keys = [[field.alias or name for name, field in m.model_fields.items()] for m in _models_in(model, set())]
    most = max(len(siblings.intersection(names)) for names in keys)
    fitting = [names for names in keys if len(siblings.intersection(names)) == most]
    if close := get_close_matches(key.casefold(), [name for names in fitting for name in names], 1):
        return f"unknown key {key!r}; perhaps {close[0]!r}"
    if value is None:
        return f"unknown key {key!r}. Inside braces, a value that holds a comma needs quotes"
    return f"unknown key {key!r}" + (f"; the keys are {', '.join(fitting[0])}" if len(fitting) == 1 else "")


def _models_in(annotation: Any, seen: set[type]) -> Iterator[type[BaseModel]]:
    for inner in get_args(annotation):
        yield from _models_in(inner, seen)
    is_class = isinstance(annotation, type) and not get_args(annotation)
    if is_class and issubclass(annotation, BaseModel) and annotation not in seen:
        seen.add(annotation)
        yield annotation
        for field in annotation.model_fields.values():
            yield from _models_in(field.annotation, seen)
