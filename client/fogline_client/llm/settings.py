"""Which model is asked and how, from Python or as typed after `llm:`."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

#: The variables of the official client begin with this.
DEFAULT_ENV = "OPENAI"

_DAY_S = 86_400


class ModelSettings(BaseModel):
    # An error must not repeat a key that was typed where it does not belong.
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, hide_input_in_errors=True
    )

    model: str = Field(min_length=1, max_length=500, pattern=r"^[^\x00-\x1f]*$")
    #: The endpoint is in the variables ENV_BASE_URL and ENV_API_KEY.
    env: str = Field(default=DEFAULT_ENV, pattern=r"^[A-Za-z][A-Za-z0-9_]{0,23}$")
    #: For one answer, with its reasoning.
    max_tokens: int = Field(default=2048, ge=1)
    #: For a prompt and its answer together.
    context_tokens: int = Field(default=16_384, ge=1)
    #: How many of its earlier turns it is shown, at most.
    history: int = Field(default=8, ge=0, le=1000)
    #: Answers in a turn, before the default action is played.
    tries: int = Field(default=3, ge=1, le=10)
    temperature: float | None = Field(default=None, ge=0)
    reasoning_effort: str | None = None
    #: For one request.
    timeout_s: float = Field(default=300, gt=0, le=_DAY_S)
    #: For all the requests of a turn that fail, and the pauses after them.
    patience_s: float = Field(default=600, ge=0, le=_DAY_S)
    #: More fields for each request.
    extra_body: dict[str, Any] = {}

    @classmethod
    def parse(cls, text: str) -> Self:
        """As in `org/name:8b,temperature=0`. Raises ValueError with the cause."""
        model, *assignments = (part.strip() for part in text.split(","))
        typed = [name for name in cls.model_fields if name not in ("model", "extra_body")]
        if not model or "=" in model:
            raise ValueError("name a model first, as in llm:gpt-5-mini,max_tokens=4000")
        given = {}
        for number, assignment in enumerate(filter(None, assignments), 1):
            name, _, value = (part.strip() for part in assignment.partition("="))
            name = name.casefold().replace("-", "_")
            if name not in typed or not value:
                raise ValueError(
                    f"setting {number} of {model} is not NAME=VALUE with one of "
                    f"{', '.join(typed)}. The address and the key go in the environment"
                )
            if name in given:
                raise ValueError(f"{name} is set twice")
            given[name] = value
        try:
            return cls.model_validate({"model": model} | given)
        except ValidationError as error:
            first = error.errors()[0]
            raise ValueError(f"{first['loc'][0]}: {first['msg']}") from None

    @property
    def url_variable(self) -> str:
        return f"{self.env.upper()}_BASE_URL"

    @property
    def key_variable(self) -> str:
        return f"{self.env.upper()}_API_KEY"
