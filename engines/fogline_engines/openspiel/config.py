"""A game's config, made from its entry in the catalog."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import Field, create_model, model_validator

from fogline_engines.core.contract import Config
from fogline_engines.core.guards import quote
from fogline_engines.core.registry import get_game
from fogline_engines.openspiel.entry import Entry, Parameters
from fogline_engines.openspiel.options import USUAL, Between, Option

_FILE_WORDS = ("file", "root")


class OpenSpielConfig(Config):
    game_name: ClassVar[str]
    entry: ClassVar[Entry]
    #: OpenSpiel's parameters that are no options here.
    closed: ClassVar[frozenset[str]]

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle cannot find a class that `config_model` made by its name."""
        return _read, (self.game_name, self.model_dump())

    @property
    def seat_count(self) -> int | None:
        """None, unless an option fixes it."""
        return getattr(self, self.entry.seats_option) if self.entry.seats else None

    def parameters(self, seats: int | None) -> Parameters:
        """Raises ValueError if the options do not suit each other, or that many seats."""
        entry, options = self.entry, self.model_dump(exclude_none=True)
        if entry.seats:
            options[entry.seats_option] = seats or entry.seats.default
        return entry.prepare(options) | dict(entry.fixed)

    @model_validator(mode="before")
    @classmethod
    def _names_only_options(cls, data: object) -> object:
        for name in data if isinstance(data, dict) else ():
            if name in cls.model_fields:
                continue
            fault = f"there is no option {quote(name)}"
            if name in cls.closed:
                is_file = name.endswith(_FILE_WORDS)
                why = "it names a file" if is_file else "Fogline has no safe bounds for it"
                fault = f"{name} cannot be set, since {why}"
            raise ValueError(f"{fault} (options: {', '.join(cls.model_fields) or 'none'})")
        return data

    @model_validator(mode="after")
    def _goes_together(self) -> Self:
        self.parameters(self.seat_count)
        return self


def _read(game_name: str, options: Parameters) -> Any:
    return get_game(game_name).read_config(options)


def options_of(entry: Entry) -> dict[str, Option]:
    if not entry.seats:
        return dict(entry.options)
    about = "By default, as many as are seated."
    seats = Between(entry.seats.min, entry.seats.max, default=None, description=about)
    return {entry.seats_option: seats, **entry.options}


def config_model(
    game_name: str, entry: Entry, defaults: Mapping[str, Any]
) -> type[OpenSpielConfig]:
    """`defaults` has all of OpenSpiel's parameters for the game."""
    fields: dict[str, Any] = {}
    for name, option in options_of(entry).items():
        default = defaults[name] if option.default is USUAL else option.default
        annotation = option.annotation() | None if default is None else option.annotation()
        fields[name] = annotation, Field(default, description=option.description)
    model: type[OpenSpielConfig] = create_model("Options", __base__=OpenSpielConfig, **fields)
    model.game_name, model.entry = game_name, entry
    model.closed = frozenset(defaults.keys() - fields.keys())
    return model
