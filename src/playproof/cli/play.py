"""`playproof play` and `playproof levels`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from playproof.cli import options
from playproof.errors import UsageError

if TYPE_CHECKING:
    from playproof.play.season import SeasonResult

Wad = Annotated[Path | None, Option("--wad", metavar="FILE", help="A WAD of your own, to take maps from.")]


def play(
    level: Annotated[str | None, Argument(help="A mission, a map such as e1m1, or a mission's .toml file.")] = None,
    model: options.ModelName = None,
    player: Annotated[
        str | None, Option(metavar="NAME", help="reference, explorer, keyword, rush, random or human.")
    ] = None,
    observation: Annotated[
        str, Option(metavar="PROFILE", help="2, or 2b to 2i, with features added or removed: 2i,-ways,+picture.")
    ] = "2i",
    difficulty: Annotated[str, Option(metavar="easy|normal|hard", help="Objectives, and enemies.")] = "normal",
    decisions: Annotated[int | None, Option(help="The budget.", show_default="the level's own")] = None,
    no_monsters: Annotated[bool, Option("--no-monsters", help="Play with no enemies.")] = False,
    wad: Wad = None,
    season: Annotated[int | None, Option(help="Play every mission of this season, in place of one level.")] = None,
    seeds: Annotated[int | None, Option(help="How many seeds of the season, from --seed.", show_default="1")] = None,
    no_tools: Annotated[bool, Option("--no-tools", help="The model writes its commands as plain text.")] = False,
    max_cost: Annotated[
        float | None, Option(metavar="DOLLARS", help="The limit of cost, for the episode or for the whole season.")
    ] = None,
    base_url: options.BaseUrl = None,
    effort: options.Effort = None,
    timeout: options.Timeout = None,
    max_tokens: options.MaxTokens = None,
    temperature: options.Temperature = None,
    top_p: options.TopP = None,
    seed: options.Seed = None,
    label: options.Label = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Have a model, a script or yourself play a level of a shooter through text."""
    flags = dict(locals())
    from playproof.cli.output import progress, show
    from playproof.config.settings import Settings, load_settings

    if (level is None) == (season is None):
        raise UsageError("Give either a level or --season. `playproof levels` lists them.")
    if seeds is not None and season is None:
        raise UsageError("--seeds goes with --season. For one level, give --seed.")
    if model and player not in (None, "model"):
        raise UsageError("Give --model or --player, not both.")
    settings = load_settings(**{name: flags[name] for name in flags.keys() & Settings.model_fields.keys()})
    # A live status line would write over what a person is typing.
    with nullcontext() if player == "human" else progress() as watcher:
        from playproof.play.kind import PLAY, PlayOptions, start_play
        from playproof.play.season import play_season

        asked = PlayOptions(level or "", player, wad, difficulty, not no_monsters, observation, decisions, not no_tools)
        if season is not None:
            played = play_season(season, 1 if seeds is None else seeds, asked, settings, watcher)
        else:
            result = start_play(asked, settings, watcher)
    if season is not None:
        show_season(played, as_json=as_json)
    else:
        show(PLAY, result, as_json=as_json)


def show_season(result: "SeasonResult", *, as_json: bool) -> None:
    from playproof.cli.output import print_json, say
    from playproof.cli.tables import print_table
    from playproof.play.summary import cost_text

    if as_json:
        print_json(result)
        return
    rows = [
        (
            mission.id,
            *(f"{_score(each.score)} {each.ending.replace('_', ' ')}" for each in mission.episodes),
            *("not played" for _ in result.seeds[len(mission.episodes) :]),
            _score(mission.score),
        )
        for mission in result.missions
    ]
    total = (f"season {result.season}", *("" for _ in result.seeds), _score(result.score))
    print_table(("mission", *(f"seed {seed}" for seed in result.seeds), "mean"), [*rows, total])
    if result.cost:
        say(f"It cost {cost_text(result.cost)}.")
    if result.stopped:
        say(f"It has no score: it stopped because {result.stopped}.")
        for each in (each for mission in result.missions for each in mission.episodes if each.score is None):
            say(f"`playproof resume {each.run.name} --max-cost N` goes on with {each.level}.")
        say("`playproof play MISSION --seed N` plays an episode that is missing, and the leaderboard adds them up.")


def _score(score: float | None) -> str:
    return "-" if score is None else f"{score:g}"


def levels(
    wad: Wad = None,
    solution: Annotated[
        str | None, Option(metavar="MISSION", help="Print a generated mission's records, answers and route.")
    ] = None,
    seed: Annotated[int | None, Option(help="The seed of that mission.", show_default="0")] = None,
    difficulty: Annotated[
        str | None, Option(metavar="easy|normal|hard", help="Its difficulty.", show_default="normal")
    ] = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """List the missions and maps that can be played."""
    from playproof.cli.output import print_json, say
    from playproof.cli.tables import print_table
    from playproof.play.catalogue import list_levels, solution_of

    asked = {name: value for name, value in (("seed", seed), ("difficulty", difficulty)) if value is not None}
    if solution is not None:
        lines = solution_of({"level": solution, "wad": wad} | asked)
        if as_json:
            print_json(lines)
        else:
            say("\n".join(lines))
        return
    if asked:
        raise UsageError("--seed and --difficulty go with --solution MISSION.")
    found = list_levels(wad.expanduser() if wad else None)
    if as_json:
        print_json(found)
    else:
        print_table(("level", "season", "title"), [(each.id, str(each.season or ""), each.title) for each in found])
