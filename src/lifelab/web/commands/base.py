"""What a command is, and what it has to work with."""

from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event, Thread
from typing import ClassVar, NamedTuple

from lifelab.core.errors import LifeError
from lifelab.core.pattern import Pattern
from lifelab.web.frames import Screen
from lifelab.web.lab import Lab
from lifelab.web.wire import Message

Progress = Callable[..., None]


class Job(NamedTuple):
    """Work for a thread of its own, which must leave the lab alone and call `progress` often.

    A job that is cancelled, or followed by another of the same name, has None for its result.
    """

    name: str
    work: Callable[[Progress], object]


class _Cancelled(Exception):
    pass


@dataclass
class Desk:
    """A lab, and what lasts only as long as one page is connected to it."""

    lab: Lab
    screen: Screen = field(default_factory=Screen)
    unseen: int = 0  # frames on their way to the page
    hand: Pattern | None = None  # waiting to be placed
    ink: bool | None = None  # whether the stroke being drawn gives life or takes it
    _jobs: dict[str, Event] = field(default_factory=dict)

    def start(self, job: Job, answer: Callable[[Callable[[], object]], None]) -> None:
        """`answer` is called on the job's thread, with a function that gives the result."""
        self.cancel_jobs(job.name)
        cancelled = self._jobs[job.name] = Event()

        def progress(*_: object) -> None:
            if cancelled.is_set():
                raise _Cancelled

        def work() -> object:
            with suppress(_Cancelled):
                return job.work(progress)
            return None

        Thread(target=answer, args=[work], name="lifelab-job", daemon=True).start()

    def cancel_jobs(self, name: str | None = None) -> None:
        for each, cancelled in self._jobs.items():
            if name in (None, each):
                cancelled.set()

    def held(self) -> Pattern:
        if self.hand is None:
            raise LifeError("choose a pattern to place first")
        return self.hand


class Command(Message):
    quiet: ClassVar[bool] = False  # True if it changes nothing that a frame shows

    @abstractmethod
    def apply(self, desk: Desk) -> object:
        """Do it. The result is the reply, or a `Job` that will give the reply."""
