"""Commands that bring patterns in and take them out. Files travel as contents, never as paths."""

from base64 import b64encode
from dataclasses import replace
from typing import Literal

from pydantic import Base64Bytes

from lifelab import catalogue, formats
from lifelab.core.errors import LifeError
from lifelab.core.names import plain
from lifelab.core.numbers import brief
from lifelab.core.orientation import Orientation
from lifelab.universe.history import Snapshot
from lifelab.web.commands.base import Command, Desk, Job
from lifelab.web.wire import Region

LARGEST_FILE = 32 * 2**20  # bytes, as sent: a gzipped file may unpack to more


class Open(Command):
    name: str = ""  # only ever shown
    data: Base64Bytes

    def apply(self, desk: Desk) -> None:
        try:
            document = formats.parse(self.data, desk.lab.universe.memory)
        except LifeError as error:
            raise LifeError(f"cannot open {self.name[:100]}: {error}") from None
        desk.lab.open(Snapshot(replace(document, name=document.name or self.name)))


class OpenExperiment(Command):
    name: str

    def apply(self, desk: Desk) -> None:
        lab, experiment = desk.lab, catalogue.experiment(self.name)
        lab.open(Snapshot.of(experiment.universe()))
        # A pace at which the story takes a few seconds at least, and a minute or so at most.
        speeds = [speed for speed in (1, 4, 15, 30, 60) if 6 * speed <= experiment.generations]
        lab.configure(lab.settings.changed(speed=max(speeds, default=1)))


class Copy(Command):
    """A box, or else all the live cells, as RLE: the way up that a display in `view` shows it."""

    quiet = True
    box: Region | None = None
    view: Orientation = Orientation.IDENTITY

    def apply(self, desk: Desk) -> str:
        universe = desk.lab.universe
        pattern = universe.read(self.box) if self.box else universe.pattern
        document = formats.Document(pattern.oriented(self.view).at(0, 0), universe.rule)
        return formats.dumps(document, "rle", min(universe.memory, 8 * LARGEST_FILE))[0]


class Download(Command):
    quiet = True
    suffix: Literal["rle", "cells", "lif", "mc"]

    def apply(self, desk: Desk) -> Job:
        document, memory = desk.lab.snapshot().document, desk.lab.universe.memory

        def work(_: object) -> object:
            text, notices = formats.dumps(document, self.suffix, memory)
            return as_file(document, self.suffix, text.encode()) | {"notices": notices}

        return Job(self.suffix, work)


def as_file(document: formats.Document, suffix: str, data: bytes) -> dict[str, object]:
    """For the page to hand to the browser as a download."""
    words = [*filter(None, map(plain, document.name.split()[:8]))] or ["lifelab"]
    if document.generation:
        words.append(plain(brief(document.generation)))
    return {"name": f"{'-'.join(words)}.{suffix}", "data": b64encode(data).decode()}


COMMANDS: dict[str, type[Command]] = {
    "open": Open,
    "experiment": OpenExperiment,
    "copy": Copy,
    "download": Download,
}
