"""A stock Firefox over WebDriver BiDi. Playwright drives only a build of its own."""

import itertools
import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.harness import skip_unless
from tests.polling import eventually
from tests.web.support import PATIENCE_MS

#: No name is resolved, so Firefox reaches the test's server and nothing else.
_PREFERENCES = 'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'

_WAIT = """async (expression, ms) => {
  for (const end = Date.now() + ms; Date.now() < end; ) {
    const value = await expression();
    if (value) return JSON.stringify(value);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  throw new Error(`never true: ${expression}`);
}"""

_SPOT = """(selector, text, across) => {
  const found = [...document.querySelectorAll(selector)].find(
    (it) => it.textContent.includes(text) && it.checkVisibility() && it.ariaDisabled !== "true",
  );
  found?.scrollIntoView({ block: "nearest", inline: "nearest" });
  const box = found?.getBoundingClientRect();
  return box && [box.x + box.width * across, box.y + box.height / 2].map(Math.round);
}"""


@contextmanager
def firefox(profile):
    path = shutil.which(os.environ.get("FOGLINE_FIREFOX", "firefox-esr"))
    skip_unless(path, "needs firefox-esr on PATH, or its path in FOGLINE_FIREFOX")
    (profile / "user.js").write_text(_PREFERENCES)
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    with (profile / "output.log").open("w") as log:
        environment = os.environ | {"HOME": str(profile)}
        process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
    try:
        with connect(_address(process, profile), max_size=None, proxy=None) as socket:
            yield Tab(socket)
    finally:
        process.terminate()
        process.wait()


def _address(process, profile):
    def announced():
        output = (profile / "output.log").read_text()
        assert process.poll() is None, output
        return re.search(r"BiDi listening on (ws://\S+)\n", output)

    return f"{eventually(announced)[1]}/session"


class Tab:
    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count()
        #: What the page logged as an error, or threw.
        self.errors = []
        self.pointer = "mouse"
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(2 * PATIENCE_MS / 1000))).get("id") != number:
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def resize(self, viewport):
        self._call("browsingContext.setViewport", context=self._context, viewport=viewport)

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def wait_for(self, expression):
        """The value of some JavaScript, as soon as it is truthy."""
        reply = self._call(
            "script.evaluate",
            expression=f"({_WAIT})(async () => ({expression}), {PATIENCE_MS})",
            target={"context": self._context},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def click(self, selector, text="", across=0.5):
        """Click or tap the first enabled match that holds the text, part of the way across it."""
        x, y = self.wait_for(f"({_SPOT})(...{json.dumps([selector, text, across])})")
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        kind = {"pointerType": self.pointer}
        self._perform(type="pointer", id=self.pointer, parameters=kind, actions=steps)

    def press(self, key):
        steps = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self._perform(type="key", id="keys", actions=steps)

    def _perform(self, **source):
        self._call("input.performActions", context=self._context, actions=[source])
