"""The JSON Schema that lets an editor complete and check scenario files."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema

from battlebook.engine.system import system_named, system_names


class _AsTyped(GenerateJsonSchema):
    """Allows what the reader allows: `cr: 2` for text, and `15%` or `1,200` for a number."""

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        return super().str_schema(schema) | {"type": ["string", "number"]}

    def int_schema(self, schema: Any) -> JsonSchemaValue:
        return super().int_schema(schema) | {"type": ["integer", "string"], "pattern": "^[-+−]?[0-9][0-9, ]*%?$"}

    def float_schema(self, schema: Any) -> JsonSchemaValue:
        return super().float_schema(schema) | {"type": ["number", "string"], "pattern": "^[-+−]?[0-9.][0-9., ]*%?$"}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema() -> str:
    models = {name: system_named(name).scenario for name in system_names()}
    refs, shared = models_json_schema([(model, "validation") for model in models.values()], schema_generator=_AsTyped)
    schema = {
        "$schema": _AsTyped.schema_dialect,
        "title": "A battlebook scenario",
        "type": "object",
        "required": ["system"],
        "properties": {"system": {"enum": list(models)}},
        "allOf": [
            {
                "if": {"properties": {"system": {"const": name}}, "required": ["system"]},
                "then": refs[model, "validation"],
            }
            for name, model in models.items()
        ],
    }
    return json.dumps(schema | shared, indent=1, ensure_ascii=False)
