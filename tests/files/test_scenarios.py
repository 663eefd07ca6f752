"""Scenario files as people type them, and the errors that they get."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battlebook
from battlebook import BattlebookError
from battlebook.files.scenarios import loads
from tests.helpers.kit import DATA, ROOT, SCENARIOS, example

SIEGE = (DATA / "siege.yaml").read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "count: 20, constitution",
            "count: 20, constitusion",
            "line 10: 'constitusion' is not a key here. Did you mean 'constitution'?",
        ),
        ("count: 20,", "count: twenty,", "line 10: 'count' should be a whole number, not 'twenty'"),
        ("count: 20,", "count: 1.000,", "line 10: count: '1.000' could be thousands or a fraction"),
        ("count: 20,", "", "line 10: 'count' is missing"),
        ("count: 20,", "count: 20, Count: 21,", "line 10: 'Count' is given twice"),
        ("count: 20,", "count: 20, count: 21,", "line 10: 'count' is given twice"),
        ("count: 20,", "count: 1000000001,", "line 10: 'count' should be at most 1,000,000,000"),
        ("name: Archers", "name: swordsmen", "line 10: the name 'swordsmen' is used twice"),
        ("name: Dreadaxe", "name: Draw", "line 17: a side cannot be called 'Draw'"),
        ("brains: 12", "brains: 12, influence: 2", "line 18: a leader has either"),
        (
            "when_broken: retreat",
            "when_broken: flee",
            "line 19: 'when_broken' should be 'retreat' or 'fight_on', not 'flee'",
        ),
        (
            "system: cinematic",
            "system: cinematc",
            "line 2: there is no system called 'cinematc'. Did you mean 'cinematic'?",
        ),
        ("system: cinematic", "system: cinematic\nmax_rounds: 10001", "line 3: 'max_rounds' should be at most 10,000"),
        ("    when_broken: retreat", "\twhen_broken: retreat", "line 19: this is not valid YAML"),
    ],
)
def test_an_error_gives_the_file_the_line_and_the_cause(old, new, message):
    with pytest.raises(BattlebookError) as error:
        loads(SIEGE.replace(old, new), "siege.yaml")
    assert str(error.value).startswith(f"siege.yaml, {message}")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("when_broken: fight_on", "When Broken: Fight-On"),
        ("system: cinematic", "SYSTEM: Cinematic\nhouse rules:"),
        ("value: 4", "value: +4"),
        ("once: true", "once: Yes"),
        ("{name: Orcs, count: 450, constitution: 3}", "{<<: {count: 1, constitution: 3}, name: Orcs, count: 450}"),
        ("\n", "\r\n"),
    ],
)
def test_other_spellings_mean_the_same(old, new):
    assert loads(SIEGE.replace(old, new)).model_dump() == example("siege").model_dump()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings(tmp_path, encoding):
    (tmp_path / "a.yaml").write_bytes(SIEGE.replace("Archers", "Señores").encode(encoding))
    assert battlebook.load(tmp_path / "a.yaml").sides[0].troops[1].name == "Señores"


@pytest.mark.parametrize("name", ["No", "007", "1e3", "NA", "2027-01-02", "=1+1"])
def test_a_name_stays_text(name):
    assert loads(SIEGE.replace("Archers", name)).sides[0].troops[1].name == name


@settings(max_examples=300)
@given(
    st.sampled_from(SCENARIOS), st.floats(0, 1), st.integers(0, 12), st.text("-:{}[],&*!|>#'\"\n 019aA<.", max_size=6)
)
def test_a_mangled_file_starts_a_battle_or_is_refused(path, where, cut, junk):
    text = path.read_text()
    at = int(where * len(text))
    with suppress(BattlebookError):
        assert battlebook.Battle(loads(text[:at] + junk + text[at + cut :])).prompt


def test_the_manuals_paths_work_from_a_notebook(monkeypatch):
    monkeypatch.chdir(ROOT / "notebooks" / "lessons")
    assert battlebook.load("scenarios/dreadaxe-siege.yaml").title == "The Dreadaxe siege"
