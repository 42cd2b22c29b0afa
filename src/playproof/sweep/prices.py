"""Sees that each model under a cap on cost has a known price, before a sweep spends anything."""

from contextlib import closing
from dataclasses import dataclass

from playproof.decisions.deciders import open_decider
from playproof.errors import UsageError
from playproof.models.connect import open_model
from playproof.sweep.jobs import Job


@dataclass(frozen=True)
class _Payee:
    """A model or a decider that a job calls."""

    name: str
    url: str | None
    start: str | None
    is_decider: bool = False

    def is_priced(self, timeout: float | None) -> bool:
        if self.is_decider:
            with closing(open_decider(self.name, self.url)) as decider:
                return decider.priced
        with open_model(self.name, self.url, timeout) as client:
            return client.priced


class PriceCheck:
    def __init__(self, total_cost: float | None) -> None:
        self._total_cost = total_cost
        self._priced: set[_Payee] = set()

    def is_due(self, job: Job) -> bool:
        return bool(self._unasked(job))

    def require(self, job: Job) -> None:
        """The job's server must be up."""
        for payee in self._unasked(job):
            if not payee.is_priced(job.options.timeout):
                cap = "total_cost" if self._total_cost else "max_cost"
                raise UsageError(
                    f"No price is known for {payee.name}, so '{cap}' cannot hold for '{job.name}', and no job was run. "
                    "Give its provider a price, or leave the cap out and limit 'max_turns', 'minutes' or 'decisions'."
                )
            self._priced.add(payee)

    def _unasked(self, job: Job) -> list[_Payee]:
        payees: list[_Payee] = []
        if not job.judging and (job.terms.max_cost or self._total_cost):
            payees += [_Payee(model.model, model.base_url, job.start) for model in job.terms.models]
            if job.options.has_decider_server and "decider" not in job.options.ignored():
                payees.append(_Payee(job.options.decider, job.options.decider_url, job.start, is_decider=True))
        if job.judge and self._total_cost:
            payees.append(_Payee(job.judge.model, job.judge.base_url, job.start))
        return [payee for payee in payees if payee not in self._priced]
