"""What the commands print of a build."""

from collections.abc import Iterator

from playproof.build.report import advice_on_proofs
from playproof.build.result import BuildResult
from playproof.pages.wording import plural
from playproof.runs.folder import Run
from playproof.runs.records import score_text

ENDINGS = {
    "finished": "The build is finished.",
    "incomplete": "The build is incomplete.",
    "time_limit": "The build ran out of time. `playproof resume {id} --minutes N` goes on.",
    "turn_limit": "The build ran out of turns. `playproof resume {id} --max-turns N` goes on.",
    "cost_limit": "The build reached its limit of cost. `playproof resume {id} --max-cost N` goes on.",
    "stuck": "The agent was stuck. `playproof tell {id} ADVICE`, then `playproof resume {id}`, goes on.",
    "refused": "The model, or its provider's filter, refused to go on. What it had written was scored.",
    "crashed": "The agent's program failed, and what it had written was scored. agent.log, in the run, says why.",
    "cut_off": "The reply was cut off, so it scores 0. A larger --max-tokens or context may let it finish.",
    "no_page": "The reply held no page, so it scores 0.",
}


def summary(result: BuildResult) -> Iterator[str]:
    figures = result.statistics
    cost = "cost unknown" if figures.cost is None else f"${figures.cost:.2f}"
    about = "about " if figures.tokens_estimated else ""
    tokens = f"{about}{figures.input_tokens:,} tokens in, {figures.output_tokens:,} out"
    turns, others = plural(figures.turns, "turn"), figures.calls - figures.turns
    calls = f"{turns} and {plural(others, 'other request')}" if others else turns
    ending = ENDINGS[result.status].format(id=result.run.name)
    yield f"{result.proved.text}. {ending}" if result.proved else ending
    for each in result.requirements:
        yield each.line
    if advice := advice_on_proofs(Run.open(result.run)):
        yield advice
    meaning = ", for checks that know nothing of the prompt" if result.proved else ""
    yield f"score   {score_text(result.score, result.score_max)}{meaning}"
    unsure = {check.id for check in result.checks if check.status == "inconclusive"}
    unreached = [each.id for each in result.milestones if each.id in unsure]
    if short := [check.id for check in result.checks if check.status != "pass" and check.id not in unreached]:
        yield f"missed  {', '.join(short)}"
    if unreached:
        yield f"unseen  {', '.join(unreached)}: no play got there, which is no failure"
    yield f"spent   {figures.seconds / 60:.1f} minutes, {calls}, {tokens}, {cost}"
    yield f"game    {result.workspace}"
    yield f"report  {result.report}"
