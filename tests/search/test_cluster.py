"""A real Dask scheduler and worker processes, all on loopback."""

import json
import os
import socket
import subprocess
import sys

import pytest

from lifelab import LifeError
from lifelab.search import cluster, read_census, search

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Cluster:
    def __init__(self, start, until, folder):
        self.start, self.until, self.folder = start, until, folder
        file = folder / "scheduler.json"
        command = "dask", "scheduler", "--port", 0, "--scheduler-file", file
        self.scheduler = start(*command, *LOOPBACK, **QUIET)
        until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, **options):
        command = "dask", "worker", self.address, "--nthreads", 1, "--no-nanny", "--local-directory"
        return self.start(*command, self.folder, *LOOPBACK, **QUIET, **options)

    def search(self, soups, **options):
        return search(soups, "test", scheduler=self.address, batch=20, **options)


@pytest.fixture
def dask(start, until, tmp_path):
    return Cluster(start, until, tmp_path)


class EnoughError(Exception):
    pass


def test_a_worker_is_killed_and_another_added_and_the_census_is_the_same(dask, tmp_path, reference):
    first, second = dask.add_worker(), dask.add_worker()
    # At each stage, wait for so many cores and for enough soups that all have had batches.
    stages = [(2, first.kill), (1, dask.add_worker), (2, second.kill), (1, None)]
    since, db = 0, tmp_path / "found.db"

    def meddle(now):
        nonlocal since
        cores, action = stages[0]
        if now.cores != cores:
            since = now.soups
        elif now.soups >= since + 1000:
            if not action:
                raise EnoughError
            action()
            del stages[0]

    with pytest.raises(EnoughError):
        dask.search(10**15, db=db, progress=meddle)
    total = read_census(db).soups + 100
    assert dask.search(total, db=db).tally == reference(total)


def test_a_worker_of_another_version_is_refused(dask, tmp_path):
    (tmp_path / "old" / "lifelab").mkdir(parents=True)
    (tmp_path / "old" / "lifelab" / "__init__.py").write_text("__version__ = '0.0.1'")
    old, db = [], tmp_path / "found.db"

    def join_late(_):
        if not old:
            old.append(dask.add_worker(env=os.environ | {"PYTHONPATH": str(tmp_path / "old")}))

    for _ in ("when it joins", "when it is there from the start"):
        with pytest.raises(LifeError, match=r"has Lifelab 0\.0\.1"):
            dask.search(100, db=db, progress=join_late)
    assert read_census(db).soups == 0


def test_losing_the_scheduler_ends_the_search(dask, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 3)
    with pytest.raises(LifeError, match="lost the Dask scheduler"):
        dask.search(100, progress=lambda _: dask.scheduler.poll() or dask.scheduler.kill())


def test_an_address_with_no_scheduler_is_refused(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(LifeError, match="cannot reach"):
            search(10, "test", scheduler=f"127.0.0.1:{silent.getsockname()[1]}")


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(LifeError, match="extra `cluster`"):
        search(10, "test", scheduler="unused")
