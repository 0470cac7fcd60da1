import io
import json
import sys
from dataclasses import dataclass

import pytest

from lifelab.cli import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one line of a refusal, which prints nothing else."""
        lines = [line for line in self.err.splitlines() if not line.startswith("Compiling")]
        assert (self.status, self.out, len(lines)) == (2, "", 1), self
        return lines[0]


@pytest.fixture
def lifelab(capsys, monkeypatch, tmp_path):
    """Run a command in this process, in an empty folder. The first argument is split at spaces."""
    monkeypatch.chdir(tmp_path)

    def run(words, *more, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as ending:
            main([*words.split(), *map(str, more)])
        return Outcome(ending.value.code, *capsys.readouterr())

    return run
