"""What the commands print of a marathon."""

from collections.abc import Iterator

from playproof.marathon.result import MarathonResult


def summary(result: MarathonResult) -> Iterator[str]:
    yield "round  score   gain  forecast  outcome"
    for line in result.rounds:
        gain, forecast = ("" if each is None else f"{each:+.1f}" for each in (line.gain, line.forecast))
        remarks = [line.outcome.replace("_", " ")]
        if line.panel:
            remarks.append("panel")
        if line.drift:
            remarks.append("WORLD DRIFT")
        if line.adjustment:
            remarks.append(f"{line.adjustment:+g} by a person")
        yield f"{line.round:>5}  {line.score:>5.1f}  {gain:>5}  {forecast:>8}  {', '.join(remarks)}"
    yield f"score    {'none yet' if result.score is None else f'{result.score:g} {result.standing}'}"
    if result.stopped:
        yield f"stopped  by the rule '{result.stopped.rule}': {result.stopped.detail}"
    elif result.status != "finished":
        yield f"status   {result.status}"
    spent, share = result.spent, result.verification_share or 0
    cost = "cost unknown" if spent.cost is None else f"${spent.cost:.2f}"
    yield f"spent    {spent.seconds / 60:.1f} minutes, {spent.tokens:,} tokens ({share:.0%} on verification), {cost}"
    yield f"ratchet  {len(result.ratchet)} scenarios; unprotected: {', '.join(result.unprotected) or 'nothing'}"
    for line in result.rounds:
        yield from (f"note     round {line.round}: {note}" for note in line.notes)
    for finding in result.findings:
        if finding.open:
            yield f"finding  {finding.number}. {finding.text}"
    for owed in result.reviews_owed:
        yield f"owed     a review of round {owed.round}: {owed.why}"
    if result.game:
        yield f"game     {result.game}"
    yield f"report   {result.report}"
