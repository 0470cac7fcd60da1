"""Rectangles of cells. x runs across and y down."""

from typing import NamedTuple


class Box(NamedTuple):
    """The cells from (x, y) up to, but not including, (right, bottom)."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def between(cls, left: int, top: int, right: int, bottom: int) -> "Box":
        return cls(left, top, right - left, bottom - top)

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    def moved(self, dx: int, dy: int) -> "Box":
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def grown(self, margin: int) -> "Box":
        return Box.between(
            self.x - margin, self.y - margin, self.right + margin, self.bottom + margin
        )

    def overlap(self, other: "Box") -> "Box | None":
        """The cells in both boxes, if there are any."""
        left, right = max(self.x, other.x), min(self.right, other.right)
        top, bottom = max(self.y, other.y), min(self.bottom, other.bottom)
        return Box.between(left, top, right, bottom) if left < right and top < bottom else None

    def union(self, other: "Box") -> "Box":
        """The least box round both."""
        return Box.between(
            min(self.x, other.x),
            min(self.y, other.y),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def covers(self, other: "Box") -> bool:
        return self.union(other) == self
