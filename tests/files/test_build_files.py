"""Writing scenarios, reading them however they were saved, and their schema."""

import json

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from battlebook.engine.errors import BattlebookError
from battlebook.files.scenarios import load, loads, validate
from battlebook.files.schema import json_schema
from battlebook.files.writing import dumps, save_scenario
from tests.helpers.kit import ROOT, SCENARIOS, example

TYPED = """\
# Session 12
System: Cinematic
Title: "The keep # not a comment"  # working title
briefing: |  # read aloud
  They come at dawn.
  # Still the briefing.

Sides:
  # The players
  - Name: Castle
    When-Broken: Fight On
    leader: {willpower: 4, brains: 12, drama points: 0}
    troops:
      # Ask about these
      - {name: Levy, count: '1,200', constitution: 2}  # half are farmers
      # The best
      - name: Knights
        count: 10  # two are lame
        constitution: 4
      - &bows {name: Bows, count: 20, constitution: 2}  # on the wall
  - name: Orcs
    leader: {brains: 10, willpower: 2}
    troops: [*bows]
# The end
"""


def saved(tmp_path, change, text=TYPED):
    (path := tmp_path / "keep.yaml").write_text(text, "utf-8")
    data = load(path).model_dump()
    change(data)
    save_scenario(changed := validate(data, str), path, like=path, overwrite=True)
    assert load(path) == changed
    return path.read_text("utf-8")


def test_an_unchanged_scenario_is_saved_as_it_was_typed(tmp_path):
    assert saved(tmp_path, lambda data: None) == TYPED


def test_comments_spellings_and_order_survive_a_change(tmp_path):
    text = saved(tmp_path, lambda data: data["sides"][0]["troops"][1].update(name="Riders", count=8))
    assert "      # The best\n      - name: Riders\n        count: 8  # two are lame\n" in text
    assert text.startswith("# Session 12\nSystem: Cinematic\nTitle: 'The keep # not a comment'  # working title\n")
    assert "When-Broken: Fight On\n    leader: {willpower: 4, brains: 12, drama points: 0}" in text
    assert (text.count("#"), text.count("# Still")) == (TYPED.count("#"), 1)


def test_comments_move_with_their_rows_and_outlive_them(tmp_path):
    def change(data):
        levy, _, bows = data["sides"][0]["troops"]
        data["sides"][0]["troops"] = [bows, levy]

    text = saved(tmp_path, change)
    assert (
        "# on the wall\n      # Ask about these\n      - {name: Levy, count: '1,200', constitution: 2}  # half" in text
    )
    assert "# two are lame" in text and text.endswith("# The end\n")


def test_a_picture_keeps_its_file_name_unless_it_is_saved_elsewhere(tmp_path):
    (tmp_path / "map.gif").write_bytes(b"GIF89a")
    assert "sketch_map: map.gif" in saved(
        tmp_path, lambda data: data.update(max_rounds=9), TYPED + "sketch_map: map.gif"
    )
    scenario = load(tmp_path / "keep.yaml")
    save_scenario(scenario, tmp_path / "other" / "keep.yaml", like=tmp_path / "keep.yaml")
    assert load(tmp_path / "other" / "keep.yaml") == scenario


def test_a_file_is_replaced_only_when_asked(tmp_path):
    (path := tmp_path / "keep.yaml").write_text("mine")
    with pytest.raises(BattlebookError, match="already exists"):
        save_scenario(example("siege"), path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("mine", [path])


def test_defaults_are_left_out_unless_they_are_needed():
    assert "max_rounds" not in dumps(example("siege"))
    data = example("ambush").model_dump(exclude_unset=True)
    data["sides"][0]["heroes"][0]["melee"] = 0
    assert "melee: 0" in dumps(validate(data, str))


TRICKY = st.sampled_from(
    ["null", "~", "No", "1984", "<<", "=1+1", "a: b", "#", "- ", "[", "\n", " ", "\xa0", "```", "word " * 30]
)
TEXT = st.lists(TRICKY | st.text(max_size=4), max_size=4).map("".join)


@given(TEXT.map(lambda text: text[:200]).filter(lambda text: text.strip().isprintable() and text.strip()), TEXT)
def test_any_text_reads_back(name, briefing):
    data = example("siege").model_dump() | {"title": name, "briefing": briefing}
    data["sides"][0]["troops"][0]["name"] = name
    scenario = validate(data, str)
    assert loads(text := dumps(scenario)) == scenario
    assert yaml.safe_load(text)["title"] == scenario.title


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_every_scenario_reads_back_and_fits_the_schema(path, tmp_path):
    scenario = load(path).model_copy(update={"title": "Żołnierze"})
    assert loads(dumps(scenario)) == scenario
    save_scenario(scenario, tmp_path / path.name, like=path)
    assert load(tmp_path / path.name) == scenario
    assert schema_errors(path.read_text("utf-8")) == []


def schema_errors(text):
    validator = jsonschema.Draft202012Validator(json.loads(json_schema()))
    return [error.message for error in validator.iter_errors(yaml.safe_load(text))]


def test_the_schema_catches_mistakes():
    text = dumps(example("siege"))
    assert "cuont" in " ".join(schema_errors(text.replace("count", "cuont")))
    assert "minimum" in " ".join(schema_errors(text.replace("count: 30", "count: 0")))


def test_the_published_schema_is_up_to_date():
    published = (ROOT / "docs/schema/scenario.schema.json").read_text("utf-8")
    assert json.loads(published) == json.loads(json_schema()), "battlebook schema > docs/schema/scenario.schema.json"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: f"```yaml\n{text}```\n".encode(),
        lambda text: text.replace(": ", ":\xa0").replace("  ", "\xa0 ").encode(),
    ],
)
def test_scenarios_as_editors_save_and_browsers_paste_them(save, tmp_path):
    scenario = example("siege").model_copy(update={"title": "Señores’ last stand"})
    (tmp_path / "siege.yaml").write_bytes(save(dumps(scenario)))
    assert load(tmp_path / "siege.yaml") == scenario
