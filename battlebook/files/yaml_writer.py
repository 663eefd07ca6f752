"""Writes YAML as a GM would type it, with the comments of an earlier file beside the entries that they describe.

ruamel.yaml ties a comment to the entry before it, so with it, moving or removing a row misplaces or loses one.
"""

import re
import sys
from collections.abc import Iterator
from typing import Any

import yaml

from battlebook.engine.picture import ADDRESS
from battlebook.files.yaml_tree import Node, unpasted

WIDTH = 110
Line = tuple[int, str]  # Where it was in the earlier file (0 if it is new), and its text.


def fresh(value: Any) -> Node:
    """Plain data as nodes. Whatever holds only short, simple values goes on one line."""
    if isinstance(value, dict):
        return collection({str(key): fresh(each) for key, each in value.items()})
    if isinstance(value, list):
        return collection([fresh(each) for each in value])
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return Node(0, value if value is None or isinstance(value, str) else str(value).lower())


def collection(parts: list[Node] | dict[str, Node]) -> Node:
    def simple(node: Node) -> bool:
        if isinstance(node.value, list):
            return all(isinstance(each.value, str) for each in node.value)
        return not isinstance(node.value, dict) and len(node.value or "") <= 60

    return Node(0, parts, inline=all(map(simple, parts.values() if isinstance(parts, dict) else parts)))


def text(tree: Node, earlier: str = "") -> str:
    """A comment whose entry has gone is kept, above the next entry that has not."""
    lines = list(_block(tree, ""))
    survivors, comments = {line for line, _ in lines}, _comments(unpasted(earlier))
    above: dict[int, list[str]] = {}
    beside: dict[int, str] = {}
    waiting: list[str] = []
    for number, comment in enumerate(comments, 1):
        if number in survivors:
            above[number], waiting = waiting, []
            beside[number] = f"  {comment}" if comment else ""
        elif comment is not None:
            waiting.append(comment)
    written = []
    for number, line in lines:
        indent = line[: len(line) - len(line.lstrip())]
        written += [comment and indent + comment for comment in above.pop(number, [])]
        written.append(line + beside.pop(number, ""))
    return "\n".join(written + waiting).rstrip("\n") + "\n"


def _comments(source: str) -> list[str | None]:
    """For each line: its comment, empty text if it is blank, or else None."""
    lines = re.split("\r\n|[\r\n\x85\u2028\u2029]", source)
    free = [0] * (len(lines) + 1)  # The column from which a # is not part of some text.
    for token in yaml.scan(source, yaml.CBaseLoader):
        if isinstance(token, yaml.ScalarToken) and (start := token.start_mark) and (end := token.end_mark):
            free[start.line : end.line] = [sys.maxsize] * (end.line - start.line)
            if token.style in ("|", ">"):
                free[start.line] = start.column
            free[end.line] = end.column
    found: list[str | None] = []
    for line, column in zip(lines, free, strict=False):
        _, mark, comment = line[column:].partition("#")
        found.append(mark + comment if mark or not (column or line.strip()) else None)
    return found


def _block(node: Node, indent: str) -> Iterator[Line]:
    if isinstance(node.value, dict):
        for key, part in node.value.items():
            yield from _entry(f"{indent}{_inline(Node(0, key))}:", key, part, indent)
    elif isinstance(node.value, list):
        for part in node.value:
            if isinstance(part.value, dict) and part.value and not part.inline:
                (number, first), *rest = _block(part, indent + "  ")
                yield from [(number or part.line, f"{indent}- {first.lstrip()}"), *rest]
            else:
                yield from _entry(f"{indent}-", "", part, indent)


def _entry(head: str, key: str, node: Node, indent: str) -> Iterator[Line]:
    value = node.value
    if isinstance(value, dict | list) and value and not node.inline:
        yield node.line, head
        yield from _block(node, indent + "  ")
    elif isinstance(value, str) and _is_prose(value):
        style = ">" if max(map(len, value.split("\n"))) > WIDTH - 10 else "|"
        first, *rest = yaml.safe_dump({"k": value}, default_style=style, width=WIDTH - 10, allow_unicode=True).split(
            "\n"
        )
        yield node.line, f"{head} {first.split()[-1]}"
        yield from ((0, line and indent + line) for line in rest[:-1])
    else:
        yield node.line, f"{head} {_inline(node, key)}".rstrip()


def _is_prose(value: str) -> bool:
    lines = value.removesuffix("\n").split("\n")
    tidy = all(line == line.strip() and line.isprintable() for line in lines) and bool(lines[0] and lines[-1])
    return tidy and " " in value and ("\n" in value or len(value) > WIDTH)


def _inline(node: Node, key: str = "") -> str:
    value = node.value
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_inline(Node(0, k))}: {_inline(part, k)}" for k, part in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    if value is None:
        return "null"
    if re.fullmatch(ADDRESS, value):
        return f'"{value}"'  # The library takes many seconds over one.
    # Quotes round a name such as 1984 or No keep it a name in other programs too.
    if key not in ("name", "title") and re.fullmatch(r"(?!null$)[\w+/.]+|-[\d.]+", value, re.ASCII):
        return value
    style = None if value.isprintable() else '"'
    return yaml.safe_dump([value], default_flow_style=True, default_style=style, width=sys.maxsize, allow_unicode=True)[
        1:-2
    ]
