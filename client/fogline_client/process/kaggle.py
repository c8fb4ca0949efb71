"""A Kaggle submission's process: `main()` calls its function for each line that a kit is sent."""

import json
import sys
from io import BufferedReader
from typing import Any

from fogline_client.process.loading import run_as_main
from fogline_client.process.pipes import take_over_pipes


class _Fields(dict[str, Any]):
    """Kaggle's objects are read by key or by attribute."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    __setattr__ = dict.__setitem__


def main() -> None:
    file = sys.argv[1]
    incoming, outgoing = take_over_pipes()
    defined = [value for value in vars(run_as_main(file)).values() if callable(value)]
    if not defined:
        sys.exit(f"{file} defines no function, and no subclass of fogline_client.Bot")
    agent = defined[-1]
    arity = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
    configuration = _Fields(__raw_path__=file)
    for line in BufferedReader(incoming):
        observation = json.loads(line, object_hook=_Fields)
        configuration.update(observation.pop("info"))
        observation.obs = json.dumps(observation.obs)
        reply = agent(*(observation, configuration)[:arity])
        sys.stdout.flush()
        outgoing.write(json.dumps(reply, default=lambda array: array.tolist()).encode() + b"\n")
        outgoing.flush()
