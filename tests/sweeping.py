"""Writes a sweep's file, trusts it, and plans it or runs it."""

import json
import sys
import tomllib

from playproof.config.settings import Settings
from playproof.config.trust import trust_file
from playproof.sweep.plan import read_plan
from tests.checking import playproof
from tests.model_server import ModelServer

EPISODES = 'level = "e1m1"\ndecisions = 1\nmonsters = false\n'
SERVER = """
import http.server, json, sys
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path == "/v1/models" else 404); self.end_headers()
        self.wfile.write(json.dumps({"data": [{"id": sys.argv[2], "max_model_len": 9000}]}).encode())
    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        self.send_response(200); self.send_header("content-type", "text/event-stream"); self.end_headers()
        choice = {"index": 0, "delta": {"content": "ACTION: wait 0.1"}, "finish_reason": "stop"}
        self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\\n\\ndata: [DONE]\\n\\n".encode())
http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"""


def write(folder, text):
    (path := folder / "grid.toml").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    if text.isascii():
        trust_file(path, tomllib.loads(text))
    return path


def sweep(folder, text, *arguments, env=None):
    return playproof(folder, "sweep", write(folder, text).name, "--json", *arguments, env=env)


def swept(folder, text, *arguments, env=None):
    """What a sweep printed, which must have exited 0."""
    done = sweep(folder, text, *arguments, env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def statuses(result):
    return [line["status"] for line in result["jobs"]]


def plan(folder, text, **settings):
    return read_plan(str(write(folder, text)), Settings(**settings))


def board(folder):
    return json.loads(playproof(folder, "leaderboard", "--json").stdout)


def free_address():
    with ModelServer() as free:
        return free.url, free.url.split(":")[2].split("/")[0]


def server_command(folder, port, name):
    """Starts a server of a model that always waits."""
    (folder / "server.py").write_text(SERVER)
    return f"{sys.executable} server.py {port} {name}"
