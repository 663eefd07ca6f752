"""YAML as plain data with line numbers, within the limits on nesting and size.

Every scalar stays text, so a troop called `No` or `1984` keeps its name; the models make numbers of the rest.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import yaml

from battlebook.engine.errors import BattlebookError
from battlebook.engine.model import Place, keyword

MAX_DEPTH = 20
MAX_VALUES = 100_000
TOO_DEEP = f"nested too deep; the limit is {MAX_DEPTH} levels"


@dataclass
class Node:
    line: int
    value: str | list[Node] | dict[str, Node] | None
    size: int = 1  # With aliases expanded.
    height: int = 0
    inline: bool = False  # A list or a set of keys, in brackets on one line.

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        return [node.plain() for node in self.value] if isinstance(self.value, list) else self.value

    def line_of(self, place: Place) -> int:
        """The line of the value at `place`, or of the nearest thing above it that exists."""
        below: dict[Any, Node] = {}
        if isinstance(self.value, dict):
            below = {keyword(key): node for key, node in self.value.items()}
        elif isinstance(self.value, list):
            below = dict(enumerate(self.value))
        return below[keyword(place[0])].line_of(place[1:]) if place and keyword(place[0]) in below else self.line


def unpasted(text: str) -> str:
    """Without what copying from a web page adds: a code fence, and no-break spaces where YAML needs plain ones."""
    text = re.sub(r"^```\w*(?=\s*$)", "", text, flags=re.MULTILINE)
    return re.sub(r"^[ \xa0-]+|[:,][ \xa0]+", lambda gap: gap[0].replace("\xa0", " "), text, flags=re.MULTILINE)


def parse(text: str, name: str) -> Node:
    events = yaml.parse(unpasted(text), yaml.CBaseLoader)
    try:
        reader = _Reader(events, name)
        documents = [reader.node(next(events), 0) for event in events if isinstance(event, yaml.DocumentStartEvent)]
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):
            # The parser reads ahead, so it can meet its own, higher limit first.
            raise BattlebookError(f"{name}: {TOO_DEEP}.") from None
        marks = [mark for mark in (error.context_mark, error.problem_mark) if mark]
        cause = f"{error.context or ''} {f'from line {marks[0].line + 1},' if error.context else ''} {error.problem}"
        raise BattlebookError(
            f"{name}, line {marks[-1].line + 1}: this is not valid YAML ({cause.strip()}). Check brackets, "
            "indent with spaces rather than tabs, and put quotes round text that holds a colon."
        ) from None
    except yaml.YAMLError:
        raise BattlebookError(f"{name} is not a text file, or holds a control character.") from None
    documents = [document for document in documents if document.value is not None]
    if len(documents) > 1:
        raise BattlebookError(f"{name}, line {documents[1].line}: a second document starts here; keep one a file.")
    return documents[0] if documents else Node(1, None)


class _Reader:
    def __init__(self, events: Iterator[Any], name: str) -> None:
        self.events, self.name, self.values = events, name, 0
        self.anchors: dict[str, Node] = {}

    def node(self, event: Any, depth: int) -> Node:
        line, before = event.start_mark.line + 1, self.values
        if isinstance(event, yaml.AliasEvent):
            if not (node := self.anchors.get(event.anchor or "")):
                raise self.refusal(line, f"nothing above is marked &{event.anchor}")
            self.count(line, node.size, depth + node.height)
            return replace(node, line=line)
        if isinstance(event, yaml.ScalarEvent):
            self.count(line, 1, depth)
            node = Node(line, None if not event.style and event.value in ("", "~", "null") else event.value)
        else:
            self.count(line, 1, depth + 1)
            parts: list[Node] = []
            while not isinstance(part := next(self.events), yaml.CollectionEndEvent):
                if isinstance(event, yaml.MappingStartEvent) and len(parts) % 2 == 0:
                    self.values -= 1  # A key is not a value.
                parts.append(self.node(part, depth + 1))
            value = self.mapping(parts) if isinstance(event, yaml.MappingStartEvent) else parts
            node = Node(line, value, self.values - before, 1 + max((each.height for each in parts), default=0))
            node.inline = bool(event.flow_style and part.start_mark and part.start_mark.line + 1 == line)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def mapping(self, parts: list[Node]) -> dict[str, Node]:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for key, node in zip(parts[::2], parts[1::2], strict=True):
            if not isinstance(key.value, str):
                raise self.refusal(key.line, "a key should be a word")
            if key.value in own:
                raise self.refusal(key.line, f"'{key.value}' is given twice")
            if key.value != "<<":
                own[key.value] = Node(key.line, node.value, inline=node.inline)
                continue
            for source in node.value if isinstance(node.value, list) else [node]:
                if not isinstance(source.value, dict):
                    raise self.refusal(key.line, "'<<' should be followed by a set of keys and values")
                merged = source.value | merged
        return merged | own

    def count(self, line: int, values: int, depth: int) -> None:
        self.values += values
        if depth > MAX_DEPTH:
            raise self.refusal(line, TOO_DEEP)
        if self.values > MAX_VALUES:
            raise self.refusal(line, f"too many values; the limit is {MAX_VALUES:,}, with aliases expanded")

    def refusal(self, line: int, cause: str) -> BattlebookError:
        return BattlebookError(f"{self.name}, line {line}: {cause}.")
