import os
import socket
import sys

import pytest

from lifelab import LifeError
from lifelab.search import cluster, read_census, search
from tests.search.cluster import LoopbackCluster


@pytest.fixture
def dask(tmp_path):
    with LoopbackCluster(tmp_path) as started:
        yield started


def search_on(dask, soups, **options):
    return search(soups, "test", scheduler=dask.address, batch=20, **options)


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
        search_on(dask, 10**15, db=db, progress=meddle)
    total = read_census(db).soups + 100
    assert search_on(dask, total, db=db).tally == reference(total)


def test_a_worker_of_another_version_is_refused(dask, tmp_path):
    (tmp_path / "old" / "lifelab").mkdir(parents=True)
    (tmp_path / "old" / "lifelab" / "__init__.py").write_text("__version__ = '0.0.1'")
    old, db = [], tmp_path / "found.db"

    def join_late(_):
        if not old:
            old.append(dask.add_worker(env=os.environ | {"PYTHONPATH": str(tmp_path / "old")}))

    for _ in ("when it joins", "when it is there from the start"):
        with pytest.raises(LifeError, match=r"has Lifelab 0\.0\.1"):
            search_on(dask, 100, db=db, progress=join_late)
    assert read_census(db).soups == 0


def test_losing_the_scheduler_ends_the_search(dask, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 3)
    with pytest.raises(LifeError, match="lost the Dask scheduler"):
        search_on(dask, 100, progress=lambda _: dask.scheduler.poll() or dask.scheduler.kill())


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
