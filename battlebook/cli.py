"""The `battlebook` command."""

import io
import json
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from battlebook.battle import Battle, dice, simulation
from battlebook.battle.commander import played_well_from
from battlebook.battle.position import warm_up
from battlebook.engine import notation
from battlebook.engine.errors import BattlebookError
from battlebook.engine.log import counted
from battlebook.engine.scenario import MAX_ROUNDS, Scenario
from battlebook.engine.system import system_named
from battlebook.files.scenarios import load
lazy from battlebook import reports
lazy from battlebook.files import rosters, text, yaml_writer
lazy from battlebook.files.schema import json_schema
lazy from battlebook.lab.launcher import open_lab

app = typer.Typer(
    help="Run tabletop mass battles.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Source = Annotated[Path, typer.Argument(metavar="FILE", help="A scenario, or a saved battle.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same dice.")]
Faces = Annotated[str, typer.Option("--dice", help="Faces to use first, such as 4,4,6.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command(options_metavar="[DIR] [-- JUPYTER_ARGS]")
def lab(context: typer.Context, folder: Annotated[Path, typer.Argument(metavar="")] = Path()) -> None:
    """Open JupyterLab in DIR, after adding the kit's files that it lacks and renewing unedited notebooks."""
    open_lab(folder, context.obj)


@app.command()
def check(file: Annotated[Path, typer.Argument(metavar="FILE")]) -> None:
    """Validate a scenario."""
    scenario = load(file)
    warnings = scenario.warnings()
    verdict = "can be played, but may not be as you meant it" if warnings else "is sound"
    say(f"{file.name} {verdict}: {scenario.title} ({scenario.rule_system.rulebook.title}).")
    for warning in warnings:
        say(f"Note: {warning}")


@app.command()
def play(
    file: Source,
    seed: Seed = None,
    faces: Faces = "",
    rounds: Annotated[int | None, typer.Option(min=0, max=MAX_ROUNDS, help="Stop after this many more.")] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the battle here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Narrate a battle with the suggested choices."""
    in_place = save is not None and save.resolve() == file.resolve()
    source = read(file, autosave=in_place)
    battle = source if isinstance(source, Battle) else Battle(source)
    battle.seed = battle.seed if seed is None else seed
    battle.play(rounds, faces)
    if save:
        battle.save(battle.path or save)
    summary = battle.summary()
    if rounds is None and not battle.over:
        summary["outcome"] = "undecided"
    if as_json:
        return say(json.dumps(summary))
    say(f"{battle.scenario.title} (seed {battle.seed})")
    word, heading = battle.system.round_word, None
    for line in battle.lines:
        if line.round != heading:
            heading = line.round
            say(f"\n{battle.system.round_name(heading)}")
        say(f"  {line.text}" + "".join(f"  [{roll.arithmetic}]" for roll in line.rolls))
    say(f"\nAfter {counted(summary['round'], word)}: {summary['outcome'] or 'the battle goes on'}")


@app.command()
def odds(
    file: Source,
    battles: Annotated[int, typer.Option(help="How many to simulate.")] = 100_000,
    seed: Seed = None,
    played_well: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="How many the commander plays. By default, 10 s of them; none in JSON."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """The chance of each outcome, with its 95% margin: as things stand, and with the players' side played well."""
    source = read(file)
    result = simulation.odds(source, battles, seed)
    if as_json:
        well = {"played_well": _keys(_played_well(source, played_well, result.seed))} if played_well else {}
        return say(json.dumps(_keys(result) | well))
    _say_odds(result, "Assumed tactics")
    if played_well != 0 and not result.certain:
        say("\nWith the players' side played well (the best play found, not the best possible):")
        try:
            _say_odds(_played_well(source, played_well, result.seed), "The plan")
        except BattlebookError as why:
            say(str(why))


def _played_well(source: Scenario | Battle, battles: int | None, seed: int) -> simulation.Odds:
    position = played_well_from(source)
    if battles:
        return simulation.odds(position, battles, seed)
    warm_up(system_named(position.system), commanded=True)
    return simulation.Tally(position, seed).fight_for(seconds=10, most=400)


def _keys(result: simulation.Odds) -> dict[str, object]:
    figures = ("battles", "outcomes", "mean_rounds", "margins", "means", "chances")
    return {name: getattr(result, name) for name in (*figures, "tactics", "seed", "usual_rounds", "ways")}


def _say_odds(result: simulation.Odds, tactics: str) -> None:
    width = max(map(len, result.outcomes))
    for name, chance in result.outcomes.items():
        say(f"{name:<{width}}  {result.shown(chance):>6}  ±{100 * result.margins[name]:.2f} points")
        for way, share in result.ways.get(name, {}).items():
            say(f"    {way}: {result.shown(share)}")
    length = f"{result.mean_rounds:.1f} rounds on average, and usually {result.length}"
    say(f"\n{counted(result.battles, 'battle')} (seed {result.seed}), {length}. 95% margins.")
    if result.slow:
        say(result.slow)
    for name, mean in result.means.items():
        say(f"  {name}: {mean:,.1f} on average")
    for name in result.chances:
        say(f"  {name}: {result.risk(name)}")
    say(f"\n{tactics}:" + "".join(f"\n  {line}" for line in result.tactics))


@app.command(context_settings={"ignore_unknown_options": True})
def roll(expression: list[str], faces: Faces = "", seed: Seed = None, as_json: AsJson = False) -> None:
    """Roll dice, such as 2d6+10 or 2d20kh1."""
    parsed = notation.parse(" ".join(expression))
    total, thrown, arithmetic = dice.roll(parsed, faces, seed)
    result = {"total": total, "min": parsed.lowest, "max": parsed.highest, "faces": thrown}
    say(json.dumps(result) if as_json else f"{arithmetic}  (from {parsed.lowest} to {parsed.highest})")


@app.command()
def roster(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV, TSV, XLSX or ODS file.")],
    system: Annotated[str, typer.Option(metavar="NAME", help="cinematic, massive or story.")],
    sheet: Annotated[str, typer.Option(metavar="NAME", help="Which sheet, if several hold a roster.")] = "",
    side: Annotated[str, typer.Option(metavar="NAME", help="Only this side, if a column names several.")] = "",
    as_json: AsJson = False,
) -> None:
    """Read a roster from a spreadsheet and print it as scenario YAML."""
    name = system.strip().casefold()
    key, shape = rosters.forces(name)
    two_sided = system_named(name).two_sided
    found = rosters.read_roster(text.read_bytes(file), file.name, key, shape, sheet, side, both_sides=two_sided)
    for note in found.notes:
        say(f"Note: {note}", error=True)
    sides = [{"name": army, key: entries} for army, entries in found.sides.items()]
    keys = {"sides": sides} if len(sides) > 1 else {key: found.entries}
    say(json.dumps(found.rows) if as_json else yaml_writer.text(yaml_writer.fresh(keys)).rstrip())


@app.command()
def schema() -> None:
    """Print the JSON Schema of scenario files, for editors."""
    say(json_schema())


@app.command()
def report(
    file: Annotated[Path, typer.Argument(metavar="SAVE", help="A saved battle, or for a briefing a scenario too.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Ends in .html, .md or .csv.")],
    players: Annotated[bool, typer.Option("--players", help="The players' edition, which keeps the secrets.")] = False,
    briefing: Annotated[bool, typer.Option("--briefing", help="The players' briefing, in place of a report.")] = False,
    recap: Annotated[bool, typer.Option("--recap", help="A short recap for the players: .txt, .png or .html.")] = False,
    table: Annotated[str, typer.Option(help="For a .csv: log, forces, history, aftermath or rolls.")] = "log",
) -> None:
    """Write the after-action report."""
    source = read(file)
    if output.exists() and output.samefile(file):
        raise BattlebookError(f"That would overwrite {file.name}. Choose another name.")
    if briefing:
        reports.write_briefing(source, output)
    elif not isinstance(source, Battle):
        raise BattlebookError(f"{file.name} is a scenario. A report needs a saved battle, such as one in battles/.")
    elif recap:
        reports.write_recap(source, output)
    elif output.suffix.lower() == ".csv":
        reports.write_table(source, output, table, players)
    else:
        reports.write_report(source, output, players)
    say(f"Written to {output}.")


def read(file: Path, autosave: bool = False) -> Scenario | Battle:
    with file.open("rb") as opened:
        is_save = opened.read(6) == b"SQLite" or file.suffix.lower() == ".battle"
    return Battle.open(file, autosave) if is_save else load(file)


def say(text: str, error: bool = False) -> None:
    # A name must not be able to steer the terminal.
    print(
        re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text), file=sys.stderr if error else sys.stdout, flush=True
    )


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    ours, jupyter = sys.argv[1:], []
    if ours[:1] == ["lab"] and "--" in ours:
        ours, jupyter = ours[: ours.index("--")], ours[ours.index("--") + 1 :]
    try:
        app(ours, "battlebook", obj=jupyter)
    except (BattlebookError, OSError) as error:
        say(f"{error.filename}: {error.strerror}." if isinstance(error, OSError) else str(error), error=True)
        sys.exit(2)
