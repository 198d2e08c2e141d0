"""Checks real output against the published JSON Schema."""

import json

from support.needs import need

need("jsonschema")

from jsonschema import Draft202012Validator
from support.project import REPOSITORY

SCHEMA = json.loads((REPOSITORY / "share/assay.schema.json").read_text())


def closed(schema):
    """The same with each object's bases written out, and no other keys allowed."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    result = {key: closed(value) for key, value in schema.items()}
    for base in schema.get("allOf", []):
        inherited = closed(SCHEMA["$defs"][base["$ref"].rpartition("/")[2]])
        result["properties"].update(inherited["properties"])
        result["required"] = result.get("required", []) + inherited["required"]
    result.pop("allOf", None)
    return {**result, "additionalProperties": False} if schema.get("type") == "object" else result


def validate(document, name=None):
    """The published schema lets later releases add keys. Today's must all be in it."""
    for schema in (SCHEMA, closed(SCHEMA)):
        part = {"$defs": schema["$defs"], "$ref": f"#/$defs/{name}"} if name else schema
        Draft202012Validator.check_schema(part)
        Draft202012Validator(part).validate(document)
