"""What a game may offer beyond the contract. It does so by inheriting from these."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fogline_engines.contract import View


class OptionFiles(ABC):
    """Options that people keep in files. Only a command reads these, never a server."""

    @abstractmethod
    def load_option(self, name: str, path: Path) -> Any:
        """The option's value, as JSON data. Raises BadConfig, naming the file and the place."""


class SetupFiles(ABC):
    """Setups that people keep in files. Only a command reads these, never a server."""

    @abstractmethod
    def load_setup(self, path: Path) -> Any:
        """What a seat sends as its setup. Raises BadConfig, naming the file and the place."""


class Advisor(ABC):
    """Answers a page's questions, such as a route or a hint, so that no page repeats a rule."""

    @abstractmethod
    def advise(
        self,
        config: Mapping[str, Any],
        seat: int,
        view: View,
        legal: Sequence[int] | None,
        question: object,
    ) -> Any:
        """Answer, as JSON data, from what the seat was sent with its current turn.

        The question may be anything. Raises EngineError with the cause if it has no answer.
        """
