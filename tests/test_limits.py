"""Input past each stated limit is refused, by a process that is short of memory and of time."""

import sys

import pytest

from tests.helpers.kit import DATA, command

SIEGE = (DATA / "siege.yaml").read_text()
MASSIVE = (DATA / "three-a-side.yaml").read_text()
LAUGHS = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 15)
)
TROOPS = "".join(f"      - {{name: T{n}, count: 1, constitution: 1}}\n" for n in range(998))
UNITS = "".join(f"      - {{name: U{n}, size: 1, melee: 1}}\n" for n in range(998))
CASES = {
    "size": ("check", SIEGE + "#" * 6_000_000, "5 MB"),
    "roster size": ("roster", "name,count,constitution\n" + "x" * 6_000_000, "5 MB"),
    "nesting": ("check", "a: " + "[" * 2_000_000, "limit is 20"),
    "nesting by alias": (
        "check",
        "a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(30)),
        "limit is 20",
    ),
    "an alias to itself": ("check", "a: &a [*a]", "nothing above"),
    "aliases": ("check", LAUGHS, "100,000"),
    "values": ("check", "a: [" + "1," * 2_000_000 + "]", "100,000"),
    "troop types": ("check", SIEGE.replace("    troops:\n", "    troops:\n" + TROOPS, 1), "1,000"),
    "units": ("check", MASSIVE.replace("    units:\n", "    units:\n" + UNITS, 1), "1,000"),
    "roster rows": ("roster", "name,count,constitution\n" + "".join(f"T{n},1,1\n" for n in range(40_000)), "1,000"),
    "count": ("check", SIEGE.replace("450", "1000000001"), "1,000,000,000"),
    "endless digits": ("check", SIEGE.replace("450", "9" * 4_000_000), "'count'"),
    "max_rounds": ("check", SIEGE + "max_rounds: 10001", "10,000"),
}


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
    resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20, 400 * 2**20))


def refusal(*args):
    done = command(*args, preexec_fn=capped if sys.platform == "linux" else None)
    assert done.returncode == 2
    assert len(done.stderr) < 1000
    return done.stderr


@pytest.mark.parametrize("case", CASES)
def test_a_file_past_a_limit(case, tmp_path):
    verb, text, limit = CASES[case]
    path = tmp_path / ("big.csv" if verb == "roster" else "big.yaml")
    path.write_text(text)
    assert limit in refusal(verb, path, *["--system", "cinematic"] * (verb == "roster"))


def test_too_many_dice():
    assert "1,000 dice" in refusal("roll", "999999999999d6")


def test_a_file_at_the_limits_plays(tmp_path):
    troops = "".join(f"      - {{name: T{n}, count: 1000000000, constitution: 1}}\n" for n in range(997))
    (tmp_path / "big.yaml").write_text(SIEGE.replace("    troops:\n", "    troops:\n" + troops))
    assert (
        "T996: 100,000,000 lost" in command("play", tmp_path / "big.yaml", "--dice", "1," * 2001, "--rounds", 1).stdout
    )
