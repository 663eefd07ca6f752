"""How well the commander and plain tactics play. `python -m benchmarks.commander [--only SYSTEM] [--games N]`

Every game is a battle of its own, generated from a seed. A margin holds 95 times in 100.
"""

import argparse
import time

import numpy as np

from battlebook import Battle
from battlebook.battle.commander import open_choices, played_well_from
from battlebook.battle.position import Position
from battlebook.battle.simulation import Z95, Tally, margin
from benchmarks import generated
from benchmarks.exact_story import best_chance
from benchmarks.look_ahead import command, look_ahead, wins, won

MAKERS = {"cinematic": generated.cinematic, "massive": generated.massive, "story": generated.story}
GAMES = {"cinematic": 100, "massive": 200, "story": 200}
REPEATS = {"cinematic": 3, "massive": 2, "story": 5}  # Commanded battles a game, as they cost less than real ones.
ORDERS = ["charge", "attack", "hold", "march"]
LARGE = {"cinematic": (24, "24 heroes"), "massive": (12, "24 units"), "story": (24, "24 characters")}
PLAIN_BATTLES = 1000
SOLVED = 5
SOLVED_BATTLES = 5000
PATIENCE = 10  # Seconds.


def row(measure, figures, target):
    print(f"| {measure} | {figures} | {target} |", flush=True)


def spread(values):
    return 100 * Z95 * np.std(values, ddof=1) / np.sqrt(len(values))


def share(values):
    return f"{np.mean(values):.0%} ± {spread(values):.0f}"


def compared(ours, theirs):
    gaps = np.subtract(ours, theirs, dtype=float)
    return f"{share(ours)} against {share(theirs)}: {100 * gaps.mean():+.1f} ± {spread(gaps):.1f} points"


def plain_chance(scenario, seed):
    return won(Position.of(scenario), seed, PLAIN_BATTLES).mean()


def against_other_play(system, seeds):
    battles = {seed: MAKERS[system](seed) for seed in seeds}
    plain = [plain_chance(battle, seed) for seed, battle in battles.items()]
    well = [won(played_well_from(battle), seed, REPEATS[system]).mean() for seed, battle in battles.items()]
    real = [wins(battle, seed, command) for seed, battle in battles.items()]
    ahead = [wins(battle, seed, look_ahead) for seed, battle in battles.items()]
    row("The commander against plain tactics", compared(real, plain), "")
    row("The commander against look-ahead", compared(real, ahead), "+10" if system == "massive" else "No fewer")
    if system == "story":
        row("Plain tactics against look-ahead", compared(plain, ahead), "At least half")
    row("`played_well` against battles that `command` plays", compared(well, real), "Within the margin")


def against_standing_orders(seeds):
    plain = [plain_chance(generated.massive(seed), seed) for seed in seeds]
    for order in ORDERS:
        fixed = [plain_chance(generated.massive(seed, order=order), seed) for seed in seeds]
        worst = 100 * min(np.subtract(plain, fixed))
        figures = f"{compared(plain, fixed)}; {worst:+.0f} in the worst battle"
        row(f"Plain tactics against `order: {order}` for all", figures, "−5 at worst")


def against_the_best(seeds):
    for seed in seeds[:SOLVED]:
        battle = generated.small_story(seed)
        found = won(played_well_from(battle), seed, SOLVED_BATTLES).mean()
        figures = f"{found:.1%} ± {100 * margin(found, SOLVED_BATTLES):.1f} against {best_chance(battle):.1%}"
        row(f"The commander against the exact best, battle {seed}", figures, "Within 2 points, never above")


def seconds_to_command(scenario):
    battle = Battle(scenario, seed=0)
    while not open_choices(battle, 0):
        battle.next()
    began = time.perf_counter()
    battle.command()
    return time.perf_counter() - began


def speed(system, seeds):
    make = MAKERS[system]
    odds = Tally(played_well_from(make(seeds[0])), seed=0).fight_for(PATIENCE, 1000)
    widest = 100 * margin(0.5, odds.battles)
    row(f"`played_well` within {PATIENCE} s", f"{odds.battles} battles, ± {widest:.1f} at the widest", "± 5")
    usual = max(seconds_to_command(make(seed)) for seed in seeds[:5])
    row("One `command` at usual sizes, the slowest of five", f"{usual:.2f} s", "1 s")
    size, name = LARGE[system]
    row(f"One `command` with {name}", f"{seconds_to_command(make(seeds[0], size)):.2f} s", "3 s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=MAKERS, help="one system")
    parser.add_argument("--games", type=int, help="how many battles to generate for each system")
    parser.add_argument("--first", type=int, default=0, help="the first seed; use others than these for tuning")
    options = parser.parse_args()
    for system in [options.only] if options.only else MAKERS:
        seeds = range(options.first, options.first + (options.games or GAMES[system]))
        print(f"\n| {system.title()}, {len(seeds)} games | Result | Target |\n|---|---|---|")
        against_other_play(system, seeds)
        if system == "massive":
            against_standing_orders(seeds)
        if system == "story":
            against_the_best(seeds)
        speed(system, seeds)


if __name__ == "__main__":
    main()
