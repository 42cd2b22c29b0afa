"""Finds the judges that are of one family with a model whose builds they grade. A model tends to favour its kin."""

import re
from collections.abc import Iterable

from playproof.sweep.jobs import Job

FAMILIES = {
    "Claude": "claude|opus|sonnet|haiku",
    "GPT": r"gpt|codex|^o\d",
    "Gemini": "gemini|gemma",
    "DeepSeek": "deepseek",
    "Qwen": "qwen|qwq",
    "Llama": "llama",
    "Mistral": "stral|mixtral|pixtral",
}


def family_of(model: str) -> str:
    """A model that is not listed goes by the first word of its name, whoever serves it."""
    name = model.rpartition("/")[2].lower()
    listed = (family for family, pattern in FAMILIES.items() if re.search(pattern, name))
    return next(listed, re.split(r"(?<=[a-z])[^a-z]", name)[0])


def shared_families(jobs: Iterable[Job]) -> list[str]:
    """A warning for each such judge and entrant. A marathon's own judges count too."""
    pairs = {
        (judge.model, job.terms.models[0].model): None
        for job in jobs
        for judge in (*job.terms.models[1:], *(job.judge.models if job.judge else ()))
    }
    return [
        f"The judge {judge} is of one family ({family_of(judge)}) with the entrant {entrant}, and may favour it. "
        "A panel of several families is fairer."
        for judge, entrant in pairs
        if family_of(judge) == family_of(entrant)
    ]
