"""Makes a round's build. Each lane is a build of its own, in a workspace that holds the game and nothing else."""

import re

from playproof.agent.events import CHANNEL
from playproof.agent.limits import Limits
from playproof.agent.rules import Rule
from playproof.browser.game import locate_game
from playproof.build.builder import build
from playproof.build.events import Snapshot
from playproof.build.request import KIND, BuildRequest
from playproof.check.runner import GAME_FOLDER
from playproof.judge.checking import check_once
from playproof.marathon.context import PROMPTS, MarathonContext
from playproof.marathon.events import Built, Diagnosed, LaneBuilt, RoundPlanned, Version
from playproof.marathon.ratchet import search_starts
from playproof.marathon.spending import Spend
from playproof.marathon.stopping import judging_cost
from playproof.marathon.versions import changes_input, check_out, commit, store_version
from playproof.models.recording import ModelReplied
from playproof.proofs.asking import CostLimitError
from playproof.proofs.result_summary import steps_of
from playproof.scenario.steps import VOCABULARY

# The title of the lane that mends a round's regressions.
REPAIR = "repair"
LONGEST_SAID = 3000
OFFERED = re.compile(r"^ *```scenario +(\S+) *\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
# A lane that begins with the marathon's budget all but spent still gets its first request.
LEAST_MINUTES = 1.0
LEAST_COST = 0.01


def first_build(context: MarathonContext) -> Built:
    if context.request.game:
        return _own_game(context, context.request.game)
    request = context.request.build.model_copy(update={"one_shot": True, "rules": ()})
    return _finish(context, _lane(context, 0, "one-shot", request, None))


def build_lanes(context: MarathonContext, plan: RoundPlanned) -> Built:
    ledger = context.ledger
    assert ledger.kept
    start, findings = ledger.kept.version, {each.number: each for each in ledger.review.findings}
    for place, lane in enumerate(plan.lanes, 1):
        brief = PROMPTS.render(
            "lane",
            lane=lane,
            campaign=plan.campaign,
            features=[ledger.rubric.features[name] for name in lane.features],
            findings=[findings[number] for number in lane.findings],
            steps=steps_of,
            # The tool that plays scenarios describes them itself.
            vocabulary="" if Rule.PLAYTEST in context.request.build.rules else VOCABULARY,
        )
        last = _lane(context, plan.round, f"lane {place}: {lane.title}", _request(context, brief), start)
        start = last.version
    return _finish(context, last)


def build_repair(context: MarathonContext, built: Built, diagnosis: Diagnosed) -> Built:
    request = _request(context, diagnosis.brief)
    return _finish(context, _lane(context, built.round, REPAIR, request, built.version))


def _own_game(context: MarathonContext, given: str) -> Built:
    """Its check keeps the files that the game is made of, which for a lone page only play can tell."""
    checked = check_once(context.run, context.setup_for(locate_game(given)), "the first build", context.seed)
    version = commit(context.run, context.run.path / checked.path / GAME_FOLDER, 0, "Round 0: the owner's game")
    return Built(round=0, version=store_version(context.run, version, "00"), check=checked.path)


def _request(context: MarathonContext, brief: str) -> BuildRequest:
    ledger, request = context.ledger, context.request.build
    stop, spent, limits = ledger.request.stop, Spend.read(context.run.run), request.limits
    minutes = min(limits.minutes, max(LEAST_MINUTES, stop.minutes - spent.seconds / 60)) if stop.minutes else None
    # What the lane builds has yet to be judged, and the final panel to be held.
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


def _lane(context: MarathonContext, number: int, title: str, request: BuildRequest, start: Version | None) -> LaneBuilt:
    if done := context.run.recall(LaneBuilt, round=number, title=title):
        return done
    if context.cost_limit_reached():
        raise CostLimitError(f"The marathon reached its limit of cost before {title}.")
    run = context.run
    with run.take_up(KIND, f"round {number}, {title}", request) as child:
        workspace = request.workspace(child.run)
        if start and not child.run.events(Snapshot):
            check_out(run, start, workspace)
        build(child, context.settings, context.builder.client, context.decider, starts=search_starts(context))
    said = [event.reply.message.text for event in child.run.events(ModelReplied) if event.channel == CHANNEL]
    lane = LaneBuilt(
        round=number,
        repair=title == REPAIR,
        title=title,
        build=child.path.relative_to(run.path).as_posix(),
        version=commit(run, workspace, number, f"Round {number}, {title}"),
        said=OFFERED.sub("", said[-1])[-LONGEST_SAID:] if said and not request.one_shot else "",
        scenarios=dict(OFFERED.findall("\n".join(said))),
    )
    run.log(lane)
    return lane


def _finish(context: MarathonContext, last: LaneBuilt) -> Built:
    """The lane's own score has played the suite on the same files, unless a one-shot was cut off."""
    kept, evidence = context.ledger.kept, context.run.run.child(last.build).scores()[-1].evidence
    name = f"{last.round:02d}-repair" if last.repair else f"{last.round:02d}"
    version = store_version(context.run, last.version, name)
    return Built(
        round=last.round,
        repair=last.repair,
        version=version if evidence else version.model_copy(update={"entry": None}),
        check=f"{last.build}/{evidence}" if evidence else None,
        changes_input=kept is not None and changes_input(context.run, kept.version, version),
    )
