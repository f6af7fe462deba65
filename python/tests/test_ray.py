import os
import signal
import socket

import pytest
import sandtable_sim as st

FLAGS = {"kinds": ["marine", "tank", "wraith"], "battles": 600_000, "seed": 9}


@pytest.fixture(scope="module", autouse=True)
def cluster():
    """A cluster of its own, on loopback, that reports to nobody."""
    with pytest.MonkeyPatch.context() as patch, socket.socket() as dead_end:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        # Even with statistics off, Ray asks cloud metadata addresses where it runs. A closed port of ours gets those.
        dead_end.bind(("127.0.0.1", 0))
        for spell in (str.lower, str.upper):
            for name in ("http_proxy", "https_proxy"):
                patch.setenv(spell(name), f"http://127.0.0.1:{dead_end.getsockname()[1]}")
            patch.setenv(spell("no_proxy"), "127.0.0.1,localhost")
        import ray

        ray.init(
            address="local",
            num_cpus=2,
            include_dashboard=False,
            _node_ip_address="127.0.0.1",
            object_store_memory=100 << 20,
        )
        yield
        ray.shutdown()


def test_a_cluster_gives_the_result_of_one_process():
    assert st.matchups(ray=True, **FLAGS).to_dict() == st.matchups(threads=1, **FLAGS).to_dict()
    sweep = {"vary": "marine.hp=30..33", "battles": 5000}
    assert st.sweep(ray=True, **sweep).to_dict() == st.sweep(threads=1, **sweep).to_dict()


def test_a_worker_that_is_killed_part_way_changes_nothing(monkeypatch, tmp_path):
    from sandtable_sim import _ray

    killed = tmp_path / "killed"

    def play_or_die(job):
        import json

        from sandtable_sim import _native

        played = _native.play_job(job)
        if json.loads(job)["battles"]["start"] > 300_000 and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return played

    monkeypatch.setattr(_ray, "_play", play_or_die)
    assert st.matchups(ray=True, **FLAGS).to_dict() == st.matchups(threads=1, **FLAGS).to_dict()
    assert killed.exists()


def test_a_job_from_another_build_of_the_same_version_is_refused(monkeypatch):
    from sandtable_sim import _ray

    submit = _ray.Pool.submit
    monkeypatch.setattr(_ray.Pool, "submit", lambda pool, job: submit(pool, job.replace('"sources":"', '"sources":"0')))
    with pytest.raises(st.InputError, match="same sources"):
        st.matchups(ray=True, battles=10)


def test_a_cluster_plays_a_function_to_the_same_result():
    driver = os.getpid()

    def play(parameters, seed):
        return {"win": seed % 1000 / parameters["hp"] > 1, "remote": os.getpid() != driver}

    game = {"simulator": play, "parameters": {"hp": 300}, "metrics": {"win": "share", "remote": "share"}}
    [there], [here] = (st.sweep(vary="hp=400", battles=5000, ray=ray, **game)["points"] for ray in (True, False))
    assert there["metrics"]["win"] == here["metrics"]["win"]
    assert (there["metrics"]["remote"]["mean"], here["metrics"]["remote"]["mean"]) == (1, 0)
    with pytest.raises(st.SimulatorError, match=r"^for the seed \d+, the simulator raised ZeroDivisionError") as raised:
        st.sweep(vary="hp=0", ray=True, **game)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)
