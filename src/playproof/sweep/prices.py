"""Checks that each model under a cap on cost has a known price, before a sweep spends anything."""

from dataclasses import dataclass

from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.lifecycle.models import RunModels
from playproof.sweep.jobs import Job


@dataclass(frozen=True)
class _Service:
    """A model or a decider that a job calls."""

    name: str
    url: str | None
    start: str | None
    is_decider: bool = False

    def is_priced(self, timeout: float | None) -> bool:
        with RunModels(Settings(timeout=timeout), None) as models:
            (models.open_decider if self.is_decider else models.open)(self.name, self.url)
            return not models.unpriced


class PriceCheck:
    def __init__(self, total_cost: float | None) -> None:
        self._total_cost = total_cost
        self._priced: set[_Service] = set()

    def is_due(self, job: Job) -> bool:
        return bool(self._unasked(job))

    def require(self, job: Job) -> None:
        """The job's server must be up."""
        for service in self._unasked(job):
            if not service.is_priced(job.options.timeout):
                cap = "total_cost" if self._total_cost else "max_cost"
                raise UsageError(
                    f"No price is known for {service.name}, so '{cap}' cannot hold for '{job.name}', and no job was "
                    "run. Give its provider a price, or leave the cap out and limit 'max_turns', 'minutes' or "
                    "'decisions'."
                )
            self._priced.add(service)

    def _unasked(self, job: Job) -> list[_Service]:
        services: list[_Service] = []
        if not job.judging and (job.terms.max_cost or self._total_cost):
            services += [_Service(model.model, model.base_url, job.start) for model in job.terms.models]
            if job.options.has_decider_server and "decider" not in job.options.ignored():
                services.append(_Service(job.options.decider, job.options.decider_url, job.start, is_decider=True))
        if job.judge and self._total_cost:
            services += [_Service(model.model, model.base_url, job.start) for model in job.judge.models]
        return [service for service in services if service not in self._priced]
