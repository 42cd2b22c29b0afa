"""What the strict mocks share: rules with their sources, a count of tokens, and the server that applies them.

    with Anthropic(model, context=200_000) as mock:
        subprocess.run(["playproof", "build", "a game", *mock.options], env=os.environ | mock.environment)
    assert mock.faults == []

`model` is a function from the body of a request that was accepted to a str, a Say or a Raw. Tokens are counted by one
formula for all providers, and a message is worded after its source wherever the source gives the words.
"""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from itertools import count

import cv2
import numpy as np

from tests.model_server import Call, ModelServer, Raw, Received, Say

KEY = "dummy-key"
CHARACTERS_PER_TOKEN = 4
PIXELS_PER_TOKEN, MOST_PICTURE_TOKENS = 750, 1600
# The status of a rule that the real server does not enforce: it answers, and the model is the worse for it.
SILENT = 200


@dataclass(frozen=True)
class Rule:
    name: str
    source: str
    status: int
    check: Callable
    """Given the mock and a request, yields a message for each way in which the request breaks the rule."""


def rule(source, status=400):
    return lambda check: Rule(check.__name__, source, status, check)


@dataclass(frozen=True)
class Fault:
    """A request that broke a rule."""

    request: int
    rule: str
    message: str
    source: str


class Mock(ModelServer):
    provider: str
    name: str
    """The model that it serves."""
    root = "/v1"
    paths: tuple[str, ...]
    """Where it takes requests for a reply."""
    rules: tuple[Rule, ...]
    paid = False

    def __init__(self, model, *, context=131072):
        super().__init__()
        self.model = model
        self.context = context
        self.url = self.url.removesuffix("/v1") + self.root
        self.faults = []
        self.issued = {}
        """What each signature or id that went out stands for."""
        self._serials = count()

    @property
    def options(self):
        """The options that send a command here."""
        if self.paid:
            return ["--model", f"{self.provider}/{self.name}"]
        return ["--model", f"{self.provider}/{self.name}", "--base-url", self.url]

    @property
    def environment(self):
        if not self.paid:
            return {}
        return {f"{self.provider.upper()}_BASE_URL": self.url, f"{self.provider.upper()}_API_KEY": KEY}

    def answer(self, path, headers, raw):
        request = Received(len(self.requests), path.partition("?")[0], headers, raw)
        if self.paid and KEY not in (
            headers.get("x-api-key"),
            headers.get("authorization", "").removeprefix("Bearer "),
        ):
            return request, self.error(401, "The API key is missing or invalid.")
        if request.path not in self.paths:
            page = self.page(request)
            return request, self.error(404, "Not found") if page is None else Raw.json(200, page)
        self.requests.append(request)
        for each in self.rules:
            if message := next(each.check(self, request), None):
                self.faults.append(Fault(request.number, each.name, message, each.source))
                if each.status != SILENT:
                    return request, self.refuse(each, message, request)
        reply = self.model(request.body)
        if isinstance(reply, Raw):
            return request, reply
        room = min(self.longest_reply(request.body) or self.context, self.context - self.prompt_tokens(request.body))
        return request, self.stream(request, _within(room, Say(reply) if isinstance(reply, str) else reply))

    def page(self, request):
        """The JSON at any other path, or None."""
        if request.path == f"{self.root}/models":
            return {"object": "list", "data": [self.entry()]}
        return self.entry() if request.path == f"{self.root}/models/{self.name}" else None

    def entry(self):
        """The model, as the list of models shows it."""
        return {"id": self.name, "object": "model"}

    def refuse(self, broken, message, request):
        return self.error(broken.status, message)

    def error(self, status, message):
        return Raw.json(status, {"error": {"message": message, "type": "invalid_request_error", "code": None}})

    def stream(self, request, say):
        raise NotImplementedError

    def prompt_tokens(self, body):
        return tokens([body.get(part) for part in ("system", "instructions", "tools", "messages", "input")])

    def longest_reply(self, body):
        return body.get("max_tokens") or body.get("max_completion_tokens") or body.get("max_output_tokens")

    def new_id(self, prefix="", length=24):
        return prefix + digest(next(self._serials))[:length]

    def sign(self, thinking):
        """A signature holds the thinking, so it is as long, and costs as much when it comes back."""
        return self.new_id().ljust(len(thinking), "=")


def digest(*values):
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def halves(text):
    return [half for half in (text[: len(text) // 2], text[len(text) // 2 :]) if half]


def pictures(value):
    """The base64 of every picture within a part of a request, in any format."""
    if isinstance(value, list):
        return [found for item in value for found in pictures(item)]
    if not isinstance(value, dict):
        return []
    match value:
        case {"type": "image", "source": {"data": data}}:
            return [data]
        case {"type": "image_url", "image_url": {"url": url}} | {"type": "input_image", "image_url": url}:
            return [url.partition(",")[2]]
        case {"role": _, "images": list(images)}:
            return images
    return pictures(list(value.values()))


@lru_cache(maxsize=256)
def picture_size(data):
    return cv2.imdecode(np.frombuffer(base64.b64decode(data), np.uint8), cv2.IMREAD_GRAYSCALE).shape


def tokens(value):
    shown = pictures(value)
    characters = len(json.dumps(value, ensure_ascii=False)) - sum(map(len, shown))
    areas = (height * width for height, width in map(picture_size, shown))
    return characters // CHARACTERS_PER_TOKEN + sum(min(a // PIXELS_PER_TOKEN, MOST_PICTURE_TOKENS) for a in areas)


def reply_tokens(say):
    return len(say.reasoning + say.text + "".join(call.json for call in say.calls)) // CHARACTERS_PER_TOKEN + 1


def _within(room, say):
    """A reply stops where the room for it ends."""
    if reply_tokens(say) <= room:
        return say
    left, kept = max(0, room) * CHARACTERS_PER_TOKEN, []
    for part in (say.reasoning, say.text, *(call.json for call in say.calls)):
        kept.append(part[:left])
        left -= len(kept[-1])
    calls = [Call(call.name, part) for call, part in zip(say.calls, kept[2:], strict=True) if part]
    return replace(say, reasoning=kept[0], text=kept[1], calls=calls, cut_off=True)
