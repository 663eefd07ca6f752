"""HTML from templates. Everything is escaped, so users' text stays text."""

from functools import cache
from pathlib import Path
from typing import Any

lazy import jinja2

from battlebook.engine.log import counted, minus, percent, signed

PACKAGE = Path(__file__).parent.parent


def resource(name: str) -> str:
    """A template, script or style sheet, by its path from the top of the package. Any other has a full path."""
    return (PACKAGE / name).read_text(encoding="utf-8")


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(resource),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(signed=signed, minus=minus, percent=percent, counted=counted, thousands="{:,}".format)
    return templates


def render(template: str, /, **values: Any) -> str:
    return _templates().get_template(template).render(values)
