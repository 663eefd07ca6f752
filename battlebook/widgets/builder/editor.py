"""The builder's form: one tab of a draft at a time, and the roster being brought in."""

import base64
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from battlebook.engine.errors import BattlebookError
from battlebook.engine.house_rules import title_of
from battlebook.engine.model import Place
from battlebook.files.text import within_limit
from battlebook.files.words import screen_file
from battlebook.widgets.base import Panel, static
from battlebook.widgets.builder.draft import Draft
from battlebook.widgets.builder.form import Field, following, section_of, sections
from battlebook.widgets.builder.upload import Upload

PAGE = 40


class Editor(Panel):
    """`changed` is called after every action. Each `at` is a field's address."""

    _esm = static("widgets/panel.js", "widgets/builder/editor.js")
    template = "widgets/builder/editor.html"
    classes = "bb-editor"

    def __init__(self, draft: Draft, changed: Callable[[], None]) -> None:
        self.changed = changed
        self.lock = threading.RLock()
        self.take_up(draft)
        super().__init__()

    def take_up(self, draft: Draft) -> None:
        self.draft = draft
        self.section: Place = ()
        self.opened: dict[Place, int] = {}  # For each table, the row whose other keys are shown.
        self.pages: dict[Place, int] = {}
        self.upload: Upload | None = None
        self.added: Place = ()  # A row that has just been added, and takes the keyboard.

    def view(self) -> dict[str, Any]:
        root, tabs = Field(self.draft), sections(self.draft)
        if self.section not in tabs:
            self.section = ()
        problems = root.problems(below=True)
        faulty = {section_of(self.draft, each.place) for each, _ in problems[:PAGE]}
        sheet = self.upload and screen_file(self.draft.data["system"], f"{self.upload.place[-1]}.csv")
        return {
            "tabs": [(Field(self.draft, place), place in faulty) for place in tabs],
            "fields": tabs[self.section],
            "whole": Field(self.draft, self.section),
            "problems": problems,
            "own_rules": [title_of(own["name"]) for own in self.draft.data.get("own_rules", [])],
            "page_size": PAGE,
            "aid_template": self.draft.aid.template,
            "sheet": base64.b64encode(sheet.read_bytes()).decode() if sheet else "",
        }

    def act(self, name: str, /, **data: Any) -> bool:
        with self.changing(self):
            getattr(self, f"do_{name}")(**data)
        return not self.error

    @contextmanager
    def changing(self, panel: Panel) -> Iterator[None]:
        """One action at a time, with any refusal shown on `panel`. JupyterLab may run callbacks on two threads."""
        with self.lock, panel.guard():
            self.added = ()
            try:
                yield
            finally:
                self.changed()

    def do_show(self, at: str) -> None:
        """Goes to the tab, page and row of a field."""
        place = self._field(at).place
        self.section, self.upload = section_of(self.draft, place), None
        for depth, step in enumerate(place):
            if isinstance(step, int):
                self.pages[place[:depth]], self.opened[place[:depth]] = step // PAGE, step

    def do_more(self, at: str) -> None:
        table, index = self._row(at)
        if self.opened.pop(table.place, None) != index:
            self.opened[table.place] = index

    def do_page(self, at: str, page: str) -> None:
        self.pages[self._field(at).place] = int(page)

    def do_set(self, at: str, value: str | bool) -> None:
        target = self._field(at)
        typed: Any = value if isinstance(value, bool) or value.strip() else None
        if typed and target.is_typed_list:
            typed = re.findall(r"[^\s,;]+", typed)
        changes = self.draft.aid.along_with(target.place, typed) | {target.place: typed}
        if target.place[-1] == target.parent.name_key:
            changes |= following(self.draft, changes)
        self.draft.put(changes)

    def do_tick(self, at: str, option: str, value: bool) -> None:
        target = self._field(at)
        others = [ticked for ticked in target.value or [] if ticked != option]
        self.draft.put({target.place: [*others, option] if value else others})

    def do_clear(self, at: str) -> None:
        self.draft.put({self._field(at).place: None})

    def do_empty(self, at: str) -> None:
        self.draft.put({self._field(at).place: []})

    def do_enter(self, at: str, values: dict[str, str]) -> None:
        if not (values["key"].strip() and values["value"].strip()):
            raise BattlebookError("Fill in both boxes first.")
        self.draft.put({(*self._field(at).place, values["key"].strip()): values["value"]})

    def do_add(self, at: str, kind: str = "0") -> None:
        target = self._field(at)
        noun, example = target.additions[int(kind)]
        if target.shape.kind == "group":
            return self.draft.put({target.place: example})
        self.added = *target.place, len(target.children)
        entry: Any = next(filter(None, target.part(len(target.children)).options or ()), "")
        if target.shape.item.kind == "pair":
            entry = (target.value or [[0, 0]])[-1]  # A new point starts from the last.
        elif target.shape.is_table:
            entry = self._named(target, example, example.get("name", f"New {noun}"))
        self._fill(target, [*(target.value or []), entry], len(target.children))
        if target.word("summaries"):
            self.opened[target.place] = len(Field(self.draft, target.place).children) - 1

    def do_copy(self, at: str) -> None:
        table, index = self._row(at)
        rows = list(table.value)
        rows.insert(index + 1, self._named(table, rows[index], re.sub(r" \d+$", "", table.part(index).label)))
        self._fill(table, rows, index + 1)

    def do_move(self, at: str, by: str) -> None:
        table, index = self._row(at)
        rows, to = list(table.value), max(0, index + int(by))
        rows.insert(to, rows.pop(index))
        self._fill(table, rows, to)

    def do_remove(self, at: str) -> None:
        table, index = self._row(at)
        self._fill(table, table.value[:index] + table.value[index + 1 :], index)

    def do_picture(self, at: str, name: str, data: str) -> None:
        within_limit(base64.b64decode(data), name)
        self.draft.put({self._field(at).place: f"data:image/png;base64,{data}"})

    def do_aid(self, action: str, **data: Any) -> None:
        rows = self.draft.data
        getattr(self.draft.aid, f"do_{action}")(**data)
        if self.draft.data is not rows:
            self.opened.clear()  # Rows may have come or gone above the one that was open.

    def do_import(self, at: str = "") -> None:
        self.upload = Upload(self._field(at)) if at else None

    def do_upload(self, at: str, name: str, data: str) -> None:
        self.upload = Upload(self._field(at), name, base64.b64decode(data))

    def do_paste(self, at: str, value: str) -> None:
        if value.strip():
            self.upload = Upload(self._field(at), "The pasted text", value.encode("utf-8-sig", "replace"))

    def do_choose(self, kind: str, value: str) -> None:
        if self.upload:
            self.upload.choose(kind, value)

    def do_find(self, value: str) -> None:
        if self.upload:
            self.upload.search = value

    def do_count(self, row: str, value: str) -> None:
        if self.upload:
            self.upload.count(int(row), value)

    def do_swap(self) -> None:
        if self.upload:
            self.upload.swapped = not self.upload.swapped

    def do_accept(self, how: str) -> None:
        if not self.upload:
            return
        changes: dict[Place, Any] = {}
        names: dict[Place, Any] = {}
        fillings = self.upload.fillings()
        for table, side, entries in fillings:
            kept = table.value or [] if how == "add" else []
            changes |= self._filled(table, [*kept, *entries], len(kept))
            if len(fillings) > 1 and how == "replace":
                names[table.parent.part("name").place] = side
        # A side that only changes places with the other is still the one that events name.
        staying = {name.casefold() for name in names.values()}
        renamed = {place: name for place, name in names.items() if str(self.draft.get(place)).casefold() not in staying}
        self.draft.put(following(self.draft, renamed) | changes | names)

    def _field(self, at: str) -> Field:
        return Field.named(self.draft, at)

    def _row(self, at: str) -> tuple[Field, int]:
        row = self._field(at)
        if (index := int(row.place[-1])) >= len(row.parent.children):
            raise BattlebookError("That row is no longer there.")
        return row.parent, index

    def _fill(self, table: Field, rows: list[Any], showing: int) -> None:
        self.draft.put(self._filled(table, rows, showing))

    def _filled(self, table: Field, rows: list[Any], showing: int) -> dict[Place, Any]:
        """Turns to the row `showing`, and gives the changes that put `rows` into the table."""
        ousted = {(*table.place[:-1], key): None for key in table.word("replaces", []) if rows}
        self.opened.pop(table.place, None)
        self.upload = None
        self.pages[table.place] = showing // PAGE
        return ousted | {table.place: rows}

    def _named(self, table: Field, row: dict[str, Any], name: str) -> dict[str, Any]:
        """The row, under a name that its table does not have yet."""
        taken = {each.label.casefold() for each in table.children}
        names = (f"{name} {number}" if number > 1 else name for number in count(1))
        key = table.part(0).name_key
        return row | {key: next(each for each in names if each.casefold() not in taken)} if key else row
