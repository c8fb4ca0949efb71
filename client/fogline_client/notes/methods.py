"""The methods with which a bot makes notes."""

from collections.abc import Callable, Sequence
from typing import Any, Self

from fogline_client.notes.collector import Collector
from fogline_client.notes.fields import BadNote


class Notes:
    """A note that is malformed is replaced by a line that says why. It never costs the turn."""

    # Not a field, so that a turn still compares, prints and pickles as plain data.
    __slots__ = ("_collector",)
    _collector: Collector

    def log(self, *parts: object) -> None:
        """A line of text. The parts are joined as `print` joins them."""
        self._note(Collector.log, " ".join(map(str, parts)))

    def plot(self, name: str, number: Any) -> None:
        """A point on the graph of that name."""
        self._note(Collector.plot, name, number)

    def mark(
        self,
        *,
        tile: Sequence[int] | None = None,
        hex: Sequence[int] | None = None,
        unit: int | str | None = None,
        card: int | str | None = None,
        colour: str | None = None,
        color: str | None = None,
        label: object = None,
        to: Sequence[int] | None = None,
    ) -> None:
        """Outline one place on the board. `to` draws an arrow from it to a tile or a hex."""
        place = {"tile": tile, "hex": hex, "unit": unit, "card": card}
        self._note(Collector.mark, place | {"colour": colour or color, "label": label, "to": to})

    def heat(self, name: str, values: Any) -> None:
        """Shade a grid: by `values[x][y]`, or by a dict from tiles or hexes to numbers."""
        self._note(Collector.heat, name, values)

    def _collected_by(self, collector: Collector | None) -> Self:
        object.__setattr__(self, "_collector", collector)
        return self

    @property
    def _own_collector(self) -> Collector | None:
        """None for a turn that a bot's own test has made."""
        return getattr(self, "_collector", None)

    def _note(self, method: Callable[..., None], *arguments: object) -> None:
        if (collector := self._own_collector) and not collector.is_full:
            try:
                method(collector, *arguments)
            except BadNote as cause:
                collector.log(f"A note was left out: {cause}")
