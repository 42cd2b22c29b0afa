"""The harness's side of the conversation: it puts the control questions, and acts on the answers."""

from playproof.agent import guard
from playproof.agent.context_window import ContextWindow
from playproof.agent.events import Recovered, Speaker, StopReason, Told
from playproof.agent.memory import Memory
from playproof.agent.rules import Rule
from playproof.agent.work import PROMPTS, AgentTask, Feedback
from playproof.decisions import questions
from playproof.decisions.log import Decisions
from playproof.decisions.questions import AgentProgress, Recovery, ReplyEnding, RoundChoice
from playproof.decisions.situation import Situation, StepSummary
from playproof.models.chat import Image, Reply, Stop

# A model that is told to go on this many times running, and calls no tool, has nothing more to give.
MOST_IDLE_TURNS = 5
MOST_NUDGES = 2
PROGRESS_EVERY_TURNS = 5
# A recovery that was followed by this many turns without another has worked, and no longer counts against the run.
RECOVERY_LASTS_TURNS = 40
TIMES_TOLD_THE_BUDGET = 10


class Controller:
    def __init__(self, memory: Memory, window: ContextWindow, task: AgentTask, decisions: Decisions) -> None:
        self._memory = memory
        self._window = window
        self._work = task.work
        self._decisions = decisions
        self._rules = task.rules
        self._limits = task.limits
        self._budget_told: tuple[int, int] | None = None

    def tell_time_left(self) -> None:
        """At the start, after each tenth of the budget, and when a compaction has taken the last telling away."""
        spent = self._memory.spent
        share = self._limits.share_used(spent)
        due = (int(share * TIMES_TOLD_THE_BUDGET), self._memory.compactions)
        if Rule.TIME_LEFT in self._rules and due != self._budget_told:
            self._budget_told = due
            self._tell(Speaker.TIME_LEFT, limits=self._limits, spent=spent, share=share)

    def thinking_tokens(self, *, steady: bool) -> int | None:
        """With `steady`, the first decision holds for the run: a new level would have the whole history read again."""
        if Rule.THINKING not in self._rules:
            return None
        held = self._decisions.first(questions.THINKING) if steady else None
        level = held or self._decisions.ask(questions.THINKING, self._situation())
        # A thought that fills the room kept for the reply leaves none to act in.
        return min(level.tokens, self._window.tokens // 8)

    def after_calls(self) -> StopReason | None:
        """Keeps the work, and sees whether the agent is getting anywhere."""
        memory = self._memory
        if feedback := self._work.keep(memory.turns):
            self._pass_on(Speaker.WORK, feedback)
        if memory.recent_steps:
            last = memory.recent_steps[-1].result
            self._decisions.outcome(questions.THINKING, f"{last.tool} {'failed' if last.failed else 'worked'}")
        signals = guard.signals([*memory.recent_steps], [*memory.recent_replies]) if Rule.GUARD in self._rules else ()
        return self._recover(signals) if self._is_stuck(signals) else None

    def after_words(self, reply: Reply) -> StopReason | None:
        """The model has called no tool. Either that ends the run, or it is told why not."""
        memory = self._memory
        if reply.stop is Stop.DEADLINE:
            return StopReason.TIME_LIMIT
        if reply.stop is Stop.REFUSED:
            return StopReason.REFUSED
        if reply.stop is not Stop.END or self._is_mid_step():
            self._tell(Speaker.NUDGE, stop=reply.stop.value, todo=memory.open_items)
        elif (feedback := self._gate()) and not feedback.passed:
            self._pass_on(Speaker.GATE, feedback)
        elif source := self._next_round():
            verified, images = (feedback.text, feedback.images) if feedback else ("", ())
            self._tell(source, images, verified=verified, todo=memory.open_items)
            return None
        else:
            return StopReason.FINISHED
        return StopReason.STUCK if memory.idle_turns >= MOST_IDLE_TURNS else None

    def _is_mid_step(self) -> bool:
        if Rule.FINISHED not in self._rules or self._memory.idle_turns > MOST_NUDGES:
            return False
        return self._decisions.ask(questions.FINISHED, self._situation()) is ReplyEnding.MID_STEP

    def _gate(self) -> Feedback | None:
        if Rule.GATE not in self._rules:
            return None
        feedback = self._work.gate()
        self._decisions.outcome(questions.FINISHED, f"the gate {'passed' if feedback.passed else 'failed'}")
        return feedback

    def _next_round(self) -> Speaker | None:
        rounds = self._memory.rounds
        if self._limits.reached(self._memory.spent):
            return None
        if Rule.REVIEW in self._rules and not rounds:
            return Speaker.REVIEW
        if Rule.ANOTHER_ROUND not in self._rules:
            return None
        changed = not rounds or self._work.status().changed_at > rounds[-1]
        self._decisions.outcome(questions.ANOTHER_ROUND, f"the round changed {'the work' if changed else 'nothing'}")
        wanted = changed and self._decisions.ask(questions.ANOTHER_ROUND, self._situation()) is RoundChoice.ANOTHER
        return Speaker.ROUND if wanted else None

    def _is_stuck(self, signals: tuple[str, ...]) -> bool:
        if Rule.PROGRESS not in self._rules or not (signals or self._memory.turns % PROGRESS_EVERY_TURNS == 0):
            return bool(signals)
        return self._decisions.ask(questions.PROGRESS, self._situation(signals)) is AgentProgress.STUCK

    def _recover(self, signals: tuple[str, ...]) -> StopReason | None:
        how = Recovery.REORIENT
        if Rule.RECOVERY in self._rules:
            self._decisions.outcome(questions.RECOVERY, "stuck again")
            how = self._decisions.ask(questions.RECOVERY, self._situation(signals))
        undone = self._work.roll_back() if how is Recovery.ROLL_BACK else ""
        if how is Recovery.FRESH_CONTEXT:
            self._window.compact(afresh=True)
        self._memory.log(Recovered(turn=self._memory.turns, how=how, signals=signals))
        if how not in (Recovery.CONTINUE, Recovery.STOP):
            self._tell(Speaker.RECOVERY, signals=signals, undone=undone)
        return StopReason.STUCK if how is Recovery.STOP else None

    def _situation(self, signals: tuple[str, ...] = ()) -> Situation:
        memory, status = self._memory, self._work.status()
        now = memory.spent
        tried = [
            (seconds, recovered.how)
            for seconds, recovered in memory.recoveries
            if seconds > status.gained_at and now.turns - recovered.turn < RECOVERY_LASTS_TURNS
        ]
        # The self-review is owed whatever it gains, so it does not count against another round.
        chosen_rounds = memory.rounds[1:] if Rule.REVIEW in self._rules else memory.rounds
        return Situation(
            turn=now.turns + 1,
            minutes_left=self._limits.seconds_left(now) / 60,
            reply=memory.reply.message.text if memory.reply else "",
            steps=tuple(
                StepSummary(tool=step.call.name, target=step.target, failed=step.result.failed, result=step.result.text)
                for step in memory.recent_steps
            ),
            todo=memory.open_items,
            signals=signals,
            failing=status.failing,
            passed=status.passed,
            best_passed=status.best_passed,
            # Each recovery is given as long to work as the agent was given before it.
            minutes_since_gain=(now.seconds - (tried[-1][0] if tried else status.gained_at)) / 60,
            recoveries=tuple(how for _, how in tried),
            can_roll_back=status.can_roll_back,
            round_minutes=(now.seconds - memory.rounds[-1]) / 60 if memory.rounds else None,
            rounds_without_gain=sum(began > status.gained_at for began in chosen_rounds),
        )

    def _tell(self, source: Speaker, images: tuple[Image, ...] = (), **values: object) -> None:
        text = PROMPTS.render(source.value, rules=self._rules, **values)
        self._memory.log(Told(source=source, text=text, images=images))

    def _pass_on(self, source: Speaker, feedback: Feedback) -> None:
        self._memory.log(Told(source=source, text=feedback.text, images=feedback.images))
