"""Values as they travel in JSON. JavaScript rounds large numbers, so those go as text."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    TypeAdapter,
)

from lifelab.core.box import Box
from lifelab.core.numbers import digits, parse_count


def texts(numbers: Iterable[int] | None) -> list[str] | None:
    """A point or a box for the page."""
    return None if numbers is None else [digits(number) for number in numbers]


def _signed(value: object) -> object:
    """Text may be anything that `parse_count` takes, with a sign."""
    if not isinstance(value, str):
        return value
    magnitude = parse_count(value.strip().removeprefix("-"))
    return -magnitude if value.strip().startswith("-") else magnitude


Whole = Annotated[int, BeforeValidator(_signed), PlainSerializer(digits, when_used="json")]
Count = Annotated[Whole, Field(ge=0)]
Positive = Annotated[Whole, Field(ge=1)]
Point = tuple[Whole, Whole]
_FOUR = TypeAdapter(tuple[Whole, Whole, Count, Count])
Region = Annotated[
    Box, PlainValidator(lambda value: Box(*_FOUR.validate_python(value))), PlainSerializer(texts)
]


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")
