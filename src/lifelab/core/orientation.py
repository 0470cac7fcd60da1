"""The eight ways to lay a rectangle down: the symmetries of a square."""

from enum import Enum
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from lifelab.core.box import Box
from lifelab.core.names import look_up

Coordinate = TypeVar("Coordinate", int, NDArray[np.int64])
Cell = TypeVar("Cell", bound=np.generic)


class Orientation(Enum):
    """An optional flip from top to bottom (the sign of the code), then clockwise quarter turns."""

    IDENTITY = "+0"
    CLOCK = "+1"
    HALF = "+2"
    ANTI = "+3"
    HORIZON = "-0"
    TL_BR = "-1"
    VERTICAL = "-2"
    BL_TR = "-3"

    @classmethod
    def _missing_(cls, value: Any) -> "Orientation":  # noqa: ANN401
        return look_up("orientation", value, {str(each): each for each in cls})

    @classmethod
    def parse(cls, name: "Orientation | str") -> "Orientation":
        """From a name such as `Clock` or `TL-BR`, or a code such as `+1`."""
        return cls(name)

    @classmethod
    def of(cls, flips: bool, turns: int) -> "Orientation":
        return cls(f"{'-' if flips else '+'}{turns % 4}")

    def __str__(self) -> str:
        return self.name.replace("_", "-") if "_" in self.name else self.name.title()

    @property
    def code(self) -> str:
        return self.value

    @property
    def flips(self) -> bool:
        return self.value[0] == "-"

    @property
    def turns(self) -> int:
        return int(self.value[1])

    @property
    def swaps_axes(self) -> bool:
        return self.turns % 2 == 1

    @property
    def inverse(self) -> "Orientation":
        return self if self.flips else self.of(False, -self.turns)

    def then(self, other: "Orientation") -> "Orientation":
        """This orientation followed by `other`."""
        turns = other.turns + (-self.turns if other.flips else self.turns)
        return self.of(self.flips != other.flips, turns)

    def size(self, width: int, height: int) -> tuple[int, int]:
        """What a width and height become."""
        return (height, width) if self.swaps_axes else (width, height)

    def point(
        self, x: Coordinate, y: Coordinate, width: int = 1, height: int = 1
    ) -> tuple[Coordinate, Coordinate]:
        """Where cell (x, y) of a width by height frame goes; with no frame, a displacement."""
        if self.flips:
            y = height - 1 - y
        for _ in range(self.turns):
            x, y, width, height = height - 1 - y, x, height, width
        return x, y

    def box(self, box: Box, width: int, height: int) -> Box:
        """Where a box inside a width by height frame goes."""
        x0, y0 = self.point(box.x, box.y, width, height)
        x1, y1 = self.point(box.right - 1, box.bottom - 1, width, height)
        return Box(min(x0, x1), min(y0, y1), *self.size(box.width, box.height))

    def array(self, cells: NDArray[Cell]) -> NDArray[Cell]:
        """A view of an array indexed [y, x] in this orientation."""
        return np.rot90(cells[::-1] if self.flips else cells, -self.turns)
