"""How deeply the data that a client sends may be nested."""

from typing import Any

MAX_DEPTH = 64


def nested_too_deeply(data: object) -> bool:
    level: Any = (data,)
    for _ in range(MAX_DEPTH):
        deeper = []
        for value in level:
            if type(value) is dict or type(value) is list:
                for item in value.values() if type(value) is dict else value:
                    if type(item) is dict or type(item) is list:
                        deeper.append(item)
        if not deeper:
            return False
        level = deeper
    return True
