"""Makes a round's build. Each lane is a build of its own, in a workspace that holds the game and nothing else."""

from playproof.agent.events import CHANNEL
from playproof.agent.limits import Limits
from playproof.agent.rules import Rule
from playproof.browser.game import locate_game
from playproof.build.builder import build
from playproof.build.events import Snapshot
from playproof.build.request import KIND, BuildRequest
from playproof.check.runner import GAME_FOLDER
from playproof.marathon.context import PROMPTS, MarathonContext
from playproof.marathon.events import Built, Diagnosed, LaneBuilt, RoundPlanned, Version
from playproof.marathon.spending import Spend
from playproof.marathon.stopping import judging_cost
from playproof.marathon.versions import changes_input, check_out, commit, shelve
from playproof.models.recording import ModelReplied
from playproof.proofs.asking import CostLimitError
from playproof.proofs.exhibits import steps_of
from playproof.proofs.trials import TrialRunner

LONGEST_SAID = 3000
# A lane that begins with the marathon's budget all but spent still gets its first request.
LEAST_MINUTES = 1.0
LEAST_COST = 0.01


def first_build(course: MarathonContext) -> Built:
    if course.request.game:
        return _own_game(course, course.request.game)
    request = course.request.build.model_copy(update={"one_shot": True, "rules": ()})
    return _finish(course, _lane(course, 0, "one-shot", request, None))


def build_lanes(course: MarathonContext, plan: RoundPlanned) -> Built:
    ledger = course.ledger
    assert ledger.kept
    start, findings = ledger.kept.version, {each.number: each for each in ledger.word.findings}
    for place, lane in enumerate(plan.lanes, 1):
        brief = PROMPTS.render(
            "lane",
            lane=lane,
            campaign=plan.campaign,
            features=[ledger.rubric.features[name] for name in lane.features],
            findings=[findings[number] for number in lane.findings],
            steps=steps_of,
        )
        last = _lane(course, plan.round, f"lane {place}: {lane.title}", _request(course, brief), start)
        start = last.version
    return _finish(course, last)


def build_repair(course: MarathonContext, built: Built, diagnosis: Diagnosed) -> Built:
    request = _request(course, diagnosis.brief)
    return _finish(course, _lane(course, built.round, "repair", request, built.version, repair=True))


def _own_game(course: MarathonContext, given: str) -> Built:
    """Its check keeps the files that the game is made of, which for a lone page only play can tell."""
    checked = TrialRunner(course.run, course.venue(locate_game(given)), "the first build").check(course.seed)
    version = commit(course.run, course.run.path / checked.path / GAME_FOLDER, 0, "Round 0: the owner's game")
    return Built(round=0, version=shelve(course.run, version, "00"), check=checked.path)


def _request(course: MarathonContext, brief: str) -> BuildRequest:
    ledger, request = course.ledger, course.request.build
    stop, spent, limits = ledger.request.stop, Spend.read(course.run.run), request.limits
    minutes = min(limits.minutes, max(LEAST_MINUTES, stop.minutes - spent.seconds / 60)) if stop.minutes else None
    # What the lane builds has yet to be judged, and the final panel to sit.
    held_back = 2 * judging_cost([row.spent for row in ledger.rows])
    cost = max(LEAST_COST, stop.max_cost - spent.least_cost - held_back) if stop.max_cost else None
    prompt = PROMPTS.render("task", task=request.task.prompt, brief=brief)
    return request.model_copy(
        update={
            "task": request.task.model_copy(update={"prompt": prompt, "requirements": ()}),
            "rules": tuple(rule for rule in request.rules if rule is not Rule.PROOFS),
            "limits": Limits(minutes=minutes or limits.minutes, turns=limits.turns, cost=cost),
        }
    )


def _lane(
    course: MarathonContext,
    number: int,
    title: str,
    request: BuildRequest,
    start: Version | None,
    *,
    repair: bool = False,
) -> LaneBuilt:
    for done in course.ledger.under_way:
        if isinstance(done, LaneBuilt) and done.title == title:
            return done
    if course.cost_limit_reached():
        raise CostLimitError(f"The marathon reached its limit of cost before {title}.")
    run = course.run
    with run.take_up(KIND, f"round {number}, {title}", request) as child:
        workspace = request.workspace(child.run)
        if start and not child.run.events(Snapshot):
            check_out(run, start, workspace)
        build(child, course.settings, course.builder.client, course.decider)
    said = [event.reply.message.text for event in child.run.events(ModelReplied) if event.channel == CHANNEL]
    lane = LaneBuilt(
        round=number,
        repair=repair,
        title=title,
        build=child.path.relative_to(run.path).as_posix(),
        version=commit(run, workspace, number, f"Round {number}, {title}"),
        said=said[-1][-LONGEST_SAID:] if said and not request.one_shot else "",
    )
    run.log(lane)
    return lane


def _finish(course: MarathonContext, last: LaneBuilt) -> Built:
    """The lane's own score has played the suite on the same files, unless a one-shot was cut off."""
    kept, evidence = course.ledger.kept, course.run.run.child(last.build).scores()[-1].evidence
    version = shelve(course.run, last.version, f"{last.round:02d}{'-repair' * last.repair}")
    return Built(
        round=last.round,
        repair=last.repair,
        version=version if evidence else version.model_copy(update={"entry": None}),
        check=f"{last.build}/{evidence}" if evidence else None,
        changes_input=kept is not None and changes_input(course.run, kept.version, version),
    )
