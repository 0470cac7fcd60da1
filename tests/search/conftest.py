import subprocess
import sys
import time

import psutil
import pytest

from lifelab.search import search
from tests.cli.conftest import lifelab  # noqa: F401


@pytest.fixture(scope="session")
def reference():
    """The tally of the first so many soups of `test`, with no file, worker or interruption."""
    return lambda soups, **options: search(soups, "test", workers=1, **options).tally


@pytest.fixture
def start():
    """Start a Python module, whose process and children are ended after the test."""
    started = []

    def run(*words, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        started.append(psutil.Popen([sys.executable, "-m", *map(str, words)], **options))
        return started[-1]

    yield run
    for process in started:
        if process.poll() is None:
            process.kill()
        process.communicate()


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 240
        while not (result := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return result

    return wait
