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


def one_shot(site: BuildContext) -> BuildEnding:
    run = site.run
    paid_for = [event.reply for event in run.run.events(ModelReplied) if event.channel == CHANNEL]
    reply = paid_for[0] if paid_for else _ask(site)
    write_whole(run.path / REPLY, reply.message.text.encode())
    if reply.stop is Stop.REFUSED:
        return BuildEnding.REFUSED
    unpacked = unpack(reply.message.text)
    for name, text in unpacked.files.items():
        site.snapshots.workspace.write(name, text.encode())
    if unpacked.cut_off or reply.stop in (Stop.LENGTH, Stop.DEADLINE):
        return BuildEnding.CUT_OFF
    return BuildEnding.FINISHED if unpacked.pages else BuildEnding.NO_PAGE


def _ask(site: BuildContext) -> Reply:
    run, request, model = site.run, site.request, RecordedModel(site.client, site.run, CHANNEL)
    task = PROMPTS.render("one-shot", prompt=request.task.prompt)
    if not run.run.events(Briefed):
        run.log(Briefed(system="", task=task))
    try:
        asked = Request(messages=(UserMessage(text=task),), sampling=request.sampling)
        return model.complete(asked, seconds=60 * request.limits.minutes, progress=run.doing)
    except ContextOverflowError as error:
        raise UsageError(f"The prompt does not fit the model's context. Shorten it, or enlarge that. {error}") from None
