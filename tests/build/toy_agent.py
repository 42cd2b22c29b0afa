"""The least of agent programs: it asks its model once, and writes down what it was sent and told."""

import json
import os
import sys
from pathlib import Path
from urllib.request import Request, urlopen

body = {"model": "its-own-choice", "stream": True, "messages": [{"role": "user", "content": sys.stdin.read()}]}
headers = {"authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"}
with urlopen(Request(f"{os.environ['OPENAI_BASE_URL']}/chat/completions", json.dumps(body).encode(), headers)) as reply:
    Path("reply.txt").write_bytes(reply.read())
Path("environment.json").write_text(json.dumps(dict(os.environ)))
