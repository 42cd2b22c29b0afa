"""Tests the trials of the families themselves. Run: python -m benchmarks.families [FAMILY ...]

For each tier and seed, the reference game must keep every rule under real input. `--faults` also plants the fault of
each rule, which must fail that rule. `--strangers` scores the reference game of the next family, and a page that draws
the first level and shows the right words. `--draw` only draws the instances, with no browser.
"""

import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playproof.families.family import TIERS, read_family, shipped_families
from playproof.families.instance import draw_instance
from playproof.families.prompt import write_prompt
from playproof.families.reference import write_reference
from tests.families.games import broken_rules, write_still_page


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", help="names or folders; all the shipped ones by default")
    parser.add_argument("--tiers", type=int, nargs="+", default=TIERS)
    parser.add_argument("--seeds", type=int, default=20, help="how many")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--browsers", type=int)
    for flag in ("--faults", "--strangers", "--draw"):
        parser.add_argument(flag, action="store_true")
    options, shipped = parser.parse_args(), shipped_families()
    names, wrong, times = options.families or list(shipped), 0, []
    for name in names:
        family = read_family(shipped.get(name, Path(name)))
        for tier in options.tiers:
            for seed in range(options.first, options.first + options.seeds):
                began = time.monotonic()
                instance = draw_instance(family, tier, seed)
                rules, words = instance.layout.rules, len(write_prompt(instance).text.split())
                inputs = sum(len(turn) for trial in instance.trials for turn in trial.turns)
                said = f"{name}-{tier} seed {seed}: {len(rules)} rules, {words} words, {len(instance.trials)} trials"
                print(
                    f"{said}, {inputs} inputs, {instance.draws} draws in {time.monotonic() - began:.1f} s", flush=True
                )
                if options.draw:
                    continue
                with TemporaryDirectory() as scratch:
                    folder, began = Path(scratch), time.monotonic()
                    broken = broken_rules(instance, write_reference(instance, folder), browsers=options.browsers)
                    times.append(time.monotonic() - began)
                    wrong += len(broken)
                    print(f"  the reference game breaks {broken or 'no rule'}, in {times[-1]:.0f} s", flush=True)
                    if options.faults:
                        missed = [rule for rule in rules if not is_caught(instance, rule, folder)]
                        wrong += len(missed)
                        print(f"  {len(rules) - len(missed)} of {len(rules)} faults are caught", *missed, flush=True)
                    if options.strangers:
                        other = next((each for each in shipped if each > name), next(iter(shipped)))
                        write_reference(draw_instance(read_family(shipped[other]), tier, seed), folder / other)
                        for game in (folder / other, write_still_page(instance, folder / "still")):
                            kept = 1 - len(broken_rules(instance, game, browsers=options.browsers)) / len(rules)
                            wrong += kept >= 0.05
                            print(f"  '{game.name}' scores {100 * kept:.1f}", flush=True)
    print(f"{wrong} wrong results" + (f"; scoring took a median of {median(times):.0f} s" if times else ""))
    return int(wrong > 0)


def is_caught(instance, rule, folder):
    return rule in broken_rules(instance, write_reference(instance, folder, fault=rule), only=[rule], browsers=1)


if __name__ == "__main__":
    raise SystemExit(main())
