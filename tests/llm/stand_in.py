"""A stand-in for an OpenAI-compatible endpoint, on loopback, that answers and fails as told."""

import json
import threading
from collections import defaultdict, deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-stand-in-7Hq2Zr9Lm4Xw8Vb1Nc6Td3"
USAGE = {"prompt_tokens": 100, "completion_tokens": 7}


def status(code, body="", **headers):
    """A step. One that is just a text stands for `completion(text)`."""
    data = (body if isinstance(body, str) else json.dumps(body)).encode()

    def send(handler):
        handler.send_response(code)
        for name, value in {"Content_Type": "application/json", **headers}.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.send_header("Content-Length", str(len(data)))
        handler.end_headers()
        handler.wfile.write(data)

    return send


def error(code, message, **headers):
    return status(code, {"error": {"message": message}}, **headers)


def completion(content, finish="stop", usage=USAGE, **message):
    choice = {"message": {"role": "assistant", "content": content, **message}}
    return status(200, {"choices": [choice | {"finish_reason": finish}], "usage": usage})


def hang(handler):
    handler.rfile.read(1)  # until the client gives up


def trickle(handler):
    handler.send_response(200)
    handler.end_headers()
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b" ")


def drop(handler):
    pass


def drop_halfway(handler):
    handler.send_response(200)
    handler.send_header("Content-Length", "1000")
    handler.end_headers()
    handler.wfile.write(b'{"choices": [')


class StandIn(ThreadingHTTPServer):
    """By model, it takes the steps of `scripts` in order, and then always that of `usual`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.closing = threading.Event()
        self.reset()

    def reset(self):
        self.scripts, self.usual = defaultdict(deque), {"m": "Action: tails"}
        #: The bodies of all requests, but for the checks before a match.
        self.requests = []
        #: The step for those checks.
        self.check = "OK"

    def script(self, *steps, model="m"):
        self.scripts[model].extend(steps)

    def step_for(self, request, authorization):
        model = request["model"]
        if authorization != f"Bearer {KEY}":
            return error(401, f"Incorrect API key provided: {authorization}")
        if model not in self.usual:
            return error(404, f"The model `{model}` does not exist")
        if len(request["messages"]) == 1:
            return self.check
        self.requests.append(request)
        return self.scripts[model].popleft() if self.scripts[model] else self.usual[model]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.003], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.request_body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        step = self.server.step_for(self.request_body, self.headers["Authorization"])
        with suppress(ConnectionError):
            (completion(step) if isinstance(step, str) else step)(self)

    def log_message(self, *_):
        pass
