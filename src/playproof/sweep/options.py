"""The options of a sweep's job, and which of them do anything for it."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field

from playproof.config.datafiles import Strict
from playproof.config.effort import Effort
from playproof.config.settings import Commas, Settings
from playproof.judge.request import SEATS, TESTER_TURNS, VIEW_SEEDS, ModelChoice
from playproof.play.request import PlayerName

OURS, ONE_SHOT, MARATHON = "playproof", "one-shot", "marathon"

OF_MODELS = (
    *("model", "base_url", "timeout", "temperature", "top_p", "max_tokens", "effort", "max_cost", "tools"),
    *("start", "stop", "start_seconds"),
)
OF_EPISODES = ("player", "observation", "difficulty", "decisions", "monsters", "tools")
OF_OUR_AGENT = ("rules", "without", "decider", "decider_url")
OF_AGENTS = (*OF_OUR_AGENT, "context", "mounts", "sandbox_memory_mb", "sandbox_processes")
OF_BUILDS = (
    *OF_AGENTS,
    *("agent", "requirements", "blind", "marathon", "minutes", "max_turns", "input", "cache", "chromium"),
)


class JudgeTable(Strict):
    model: str
    base_url: str | None = None
    panel: Annotated[tuple[str, ...], Commas] = ()
    effort: Effort | None = None
    rubric: str | None = None
    seats: int = Field(default=SEATS, ge=1, le=SEATS)
    seeds: int = Field(default=VIEW_SEEDS, ge=0, le=20)
    tester_turns: int = Field(default=TESTER_TURNS, ge=0)

    @property
    def models(self) -> list[ModelChoice]:
        """The one that grades looks and play-tests, and then those that take the panel's seats in turn."""
        main = ModelChoice(model=self.model, base_url=self.base_url)
        return [main, *map(main.beside, self.panel)]


class JobOptions(Settings):
    """The options of one job, which are named as the flags of `build` and `play` are."""

    task: str | None = None
    prompt: str | None = None
    requirements: str | None = None
    agent: str = OURS
    blind: bool = True
    mounts: tuple[Path, ...] = ()
    marathon: dict[str, Any] = {}
    level: str | None = None
    player: str | None = None
    observation: str = "2i"
    difficulty: str = "normal"
    decisions: int | None = None
    monsters: bool = True
    tools: bool = True
    start: str | None = None
    stop: str | None = None
    start_seconds: float = Field(default=600, gt=0)

    @property
    def scripted(self) -> bool:
        """Whether it is an episode that no model plays."""
        return bool(self.level) and self.player not in (None, PlayerName.MODEL)

    @property
    def has_decider_server(self) -> bool:
        return self.decider.partition(":")[0] not in ("rules", "fixed")

    def ignored(self) -> dict[str, str]:
        """The options that would do nothing for this job, each with the reason."""
        episode = bool(self.level)
        rules = [
            (True, ["seed"], "a sweep takes its seeds from 'seeds'"),
            (True, ["runs"], "a sweep takes its folder from --runs"),
            (episode, OF_BUILDS, "it is for builds, and this is an episode"),
            (self.scripted, OF_MODELS, f"the player '{self.player}' is no model"),
            (not episode, OF_EPISODES, "it is for episodes, and this is a build"),
            (self.agent == ONE_SHOT, OF_AGENTS, "a one-shot has no agent"),
            (self.agent not in (OURS, MARATHON), OF_OUR_AGENT, "it is for Playproof's own agent"),
            (self.agent != MARATHON, ["marathon"], 'it needs agent = "marathon"'),
            (self.agent == MARATHON, ["blind"], "a marathon is never blind"),
            (not self.has_decider_server, ["decider_url"], f"the decider '{self.decider}' has no server"),
            (not self.start, ["stop", "start_seconds"], "it needs 'start'"),
        ]
        return {name: reason for holds, names, reason in reversed(rules) if holds for name in names}

    def in_effect(self) -> Self:
        """Without the options that would do nothing."""
        return self.model_validate(self.model_dump(include=self.model_fields_set - self.ignored().keys()))
