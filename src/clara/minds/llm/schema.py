"""A verdict type as the plain JSON schema that every provider accepts."""

from typing import Any

from clara.facts import Value


def schema_of(verdict: type[Value]) -> dict[str, Any]:
    """No references and no defaults: every object is closed, and all of its fields are required."""
    whole = verdict.model_json_schema()
    return {"title": verdict.__name__, **_plain(whole, whole.get("$defs", {}))}


def _plain(node: dict[str, Any], named: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in node:
        return _plain(named[node["$ref"].rpartition("/")[2]], named)
    if "anyOf" in node:
        return {"anyOf": [_plain(choice, named) for choice in node["anyOf"]]}
    if node["type"] == "array":
        return {"type": "array", "items": _plain(node["items"], named)}
    if node["type"] == "object":
        fields = {name: _plain(field, named) for name, field in node["properties"].items()}
        return {"type": "object", "properties": fields, "required": [*fields], "additionalProperties": False}
    return {key: node[key] for key in ("type", "enum") if key in node}
