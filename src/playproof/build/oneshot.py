"""One request, no tools, and the reply kept as it came."""

from playproof.agent.events import CHANNEL, Briefed
from playproof.build.context import BuildContext
from playproof.build.events import BuildEnding
from playproof.build.reply import unpack
from playproof.build.wording import PROMPTS
from playproof.errors import UsageError
from playproof.models.chat import ContextOverflowError, Reply, Request, Stop, UserMessage
from playproof.models.recording import ModelReplied, RecordedModel
from playproof.runs.writer import write_whole

REPLY = "reply.md"


def one_shot(context: BuildContext) -> BuildEnding:
    run = context.run
    paid_for = run.recall(ModelReplied, channel=CHANNEL)
    reply = paid_for.reply if paid_for else _ask(context)
    write_whole(run.path / REPLY, reply.message.text.encode())
    if reply.stop is Stop.REFUSED:
        return BuildEnding.REFUSED
    unpacked = unpack(reply.message.text)
    for name, text in unpacked.files.items():
        context.snapshots.workspace.write(name, text.encode())
    if unpacked.cut_off or reply.stop in (Stop.LENGTH, Stop.DEADLINE):
        return BuildEnding.CUT_OFF
    return BuildEnding.FINISHED if unpacked.pages else BuildEnding.NO_PAGE


def _ask(context: BuildContext) -> Reply:
    run, request, model = context.run, context.request, RecordedModel(context.client, context.run, CHANNEL)
    task = PROMPTS.render("one-shot", prompt=request.task.prompt)
    run.once(Briefed, lambda: Briefed(system="", task=task))
    try:
        asked = Request(messages=(UserMessage(text=task),), sampling=request.sampling)
        return model.complete(asked, seconds=60 * request.limits.minutes, progress=run.doing)
    except ContextOverflowError as error:
        raise UsageError(f"The prompt does not fit the model's context. Shorten it, or enlarge that. {error}") from None
