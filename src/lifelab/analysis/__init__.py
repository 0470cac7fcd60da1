"""What a pattern is, what it leaves, and what happens when two collide."""

from lifelab.analysis.answer import Identification
from lifelab.analysis.escapes import Escape
from lifelab.analysis.identification import identify
from lifelab.analysis.objects import Object, separate

__all__ = ["Escape", "Identification", "Object", "identify", "separate"]
