"""Plants each fault alone in the reference game, and sees what it trips. Run: python -m benchmarks.faults"""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.checking import timed_check
from playproof.checks.reference import FAULTS, write_game
from playproof.suites.table import SUITES

CHECKS = SUITES["voxel"].check_ids


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", metavar="FAULT", default=list(FAULTS))
    parser.add_argument("--input", choices=("os", "synthetic"), default="os")
    parser.add_argument("--quick", action="store_true", help="play only the check that each fault should trip")
    parser.add_argument("--runs", type=Path, default=Path("runs/faults"))
    options = parser.parse_args()

    def check(*faults: str):
        with TemporaryDirectory() as folder:
            game = write_game(Path(folder, faults[0] if faults else "sound"), faults)
            alone = options.quick and faults and FAULTS[faults[0]].trips in CHECKS
            skips = [f"--skip={name}" for name in CHECKS if alone and name != FAULTS[faults[0]].trips]
            return timed_check(game, options.runs, "--suite", "voxel", "--input", options.input, *skips)

    sound = check()
    wrong = sound.result["score"] != 100 or bool(sound.advisories)
    print(f"{'sound':<22} {'WRONG' if wrong else 'right'} {sound.seconds:>4.0f} s  score {sound.result['score']}")
    for name in options.faults:
        fault, timed = FAULTS[name], check(name)
        tripped = {check for check, status in timed.statuses.items() if status in ("fail", "inconclusive")}
        caught = {
            "fingerprint": timed.result["fingerprint"] != sound.result["fingerprint"],
            **dict.fromkeys(timed.advisories, True),
            **{check: status == "fail" for check, status in timed.statuses.items()},
        }
        right = caught.get(fault.trips, False) and tripped <= {fault.trips, *fault.spoils}
        wrong += not right
        seen = ", ".join(sorted(tripped | timed.advisories)) or "-"
        print(f"{name:<22} {'right' if right else 'WRONG'} {timed.seconds:>4.0f} s  {seen}")
    print(f"{len(options.faults) + 1 - wrong} of {len(options.faults) + 1} right")
    return int(wrong > 0)


if __name__ == "__main__":
    raise SystemExit(main())
