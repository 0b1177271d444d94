import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from scheduler.errors import InputError, InputWarning
from scheduler.shard.queue.packing import pack
from scheduler.shard.queue.plan import Job, QueuePlan
from scheduler.shard.queue.stores.address import hidden_from_runners, open_store
from scheduler.shard.queue.stores.store import StoreError
from scheduler.shard.queue.suite_store import SuiteStore

both = pytest.mark.parametrize("queue", ["redis", "folder"], indirect=True)
PLAN = QueuePlan([Job(("a",), (1.0,)), Job(("b",), (2.0,))], [1, 1])


@both
def test_of_many_machines_at_once_one_publishes_and_each_entry_is_whole(queue):
    def machine(number):
        store = open_store(queue)
        first = store.write_once("table", "plan", b"%d" % number, 60)
        for _ in range(20):
            assert store.append("log", b"<%d>" % number, 0, 60).endswith(b"<%d>" % number)
        return first

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(machine, range(6)))) == 1
    log = open_store(queue).append("log", b"", 3, 60)
    assert len(log) == 3 * (6 * 20 - 1)


@both
def test_a_table_is_written_read_and_trimmed(queue):
    store = open_store(queue)
    assert (store.read("t"), store.append("log", b"", 0, 60)) == ({}, b"")

    store.write("t", {"a": b"1", "b": b"\0\xff"}, 60)
    store.write("t", {"a": b"2", "c": b"3"}, 60)
    store.remove("t", ["c", "never there"])

    assert store.read("t") == {"a": b"2", "b": b"\0\xff"}
    assert abs(store.now() - time.time()) < 60


def test_every_key_on_redis_expires(redis_server):
    store = SuiteStore(open_store(redis_server.url), "api", None)
    log = store.log_of(store.publish("7", PLAN))
    log.exchange({"member": "m", "number": 1, "time": 0})

    keys = redis_server.client.keys()
    assert len(keys) == 3
    assert all(
        key.startswith(b"evenly:1:api-") and redis_server.client.ttl(key) > 0 for key in keys
    )


def test_a_folder_drops_what_has_expired_and_nothing_of_the_users():
    Path("q/notes").mkdir(parents=True)
    store = open_store("q")
    store.write("evenly:old", {"a": b"1"}, -5)
    store.write_once("evenly:new", "a", b"1", 60)

    assert (store.read("evenly:old"), store.read("evenly:new")) == ({}, {"a": b"1"})
    assert Path("q/notes").exists()


def test_suites_and_runs_with_similar_names_do_not_meet():
    names = ["a/b", "a-b", "A/B", "../a/b", "é" * 400]
    stores = [SuiteStore(open_store("q"), name, None) for name in names]

    assert len({store.publish(run, PLAN).id for store in stores for run in names}) == 25
    assert [*Path().iterdir()] == [Path("q")]


@pytest.mark.parametrize(
    "plan",
    [
        b"\x80\x04cos\nsystem\n.",
        pack({"a": 1}),
        pack([[[["a"], [-1], "", 0, 1, 0]], [1], 1, "", "", 0]),
        pack([[[["a"], [1], "", 0, 1, 0]], [5], 1, "", "", 0]),
    ],
)
def test_a_plan_that_evenly_did_not_write(plan):
    with pytest.raises(StoreError, match="did not write"):
        QueuePlan.from_bytes(plan)


@pytest.mark.parametrize(
    "line",
    [
        b"junk",
        b"[]",
        b'{"member":"m","number":1,"time":0,"join":{"machine":9,"lease":1,"workers":1}}',
        b'{"member":"m","number":1,"time":0,"join":{"machine":1,"lease":1,"workers":1},"claim":[7]}',
    ],
)
def test_a_log_that_evenly_did_not_write(line):
    log = SuiteStore(open_store("q"), ".", None).log_of(PLAN)
    log.store.append(log.key, line + b"\n", 0, 60)

    with pytest.raises(StoreError, match="did not write"):
        log.catch_up()


@pytest.mark.parametrize(
    "address",
    [
        "redis://:hunter/2@127.0.0.1:1",
        "redis://me:12/hunter@127.0.0.1:1",
        "redis://:hunter2@127.0.0.1:port",
        "redis://127.0.0.1:1?hunter=2",
        "redis:/:hunter2@127.0.0.1",
        "http://:hunter2@127.0.0.1",
        ":hunter2@127.0.0.1:1",
        "127.0.0.1:6379",
    ],
)
def test_a_mistyped_url_is_refused_and_not_shown(address, evenly):
    result = evenly("shard", "verify", "--queue", address)

    assert result.exit_code == 2
    assert "redis://" in result.stderr
    assert "hunter" not in result.output
    assert [*Path().iterdir()] == []


@pytest.mark.parametrize("command", [["health"], ["record", "--into=history.csv"]])
def test_a_url_in_the_wrong_place_is_not_shown(command, evenly):
    result = evenly("shard", *command, "redis://:hunter2@127.0.0.1:1")

    assert result.exit_code == 2
    assert ":***@127.0.0.1" in result.stderr


def test_an_option_for_another_program_does_no_harm(redis_server):
    store = open_store(f"{redis_server.url}?decode_responses=True")

    assert store.write_once("table", "field", b"\xff", 60) == b"\xff"


def test_a_wrong_password_is_not_shown(redis_server, monkeypatch):
    with pytest.raises(InputError, match=r"queue at redis://127.0.0.1:\d+/0 cannot be") as error:
        open_store(redis_server.url.replace("made-up", "hunter2")).read("t")
    assert "hunter2" not in str(error.value)


def test_the_password_is_in_no_variable_while_a_runner_runs(monkeypatch):
    url = "redis://:p%40ss@127.0.0.1:1"
    for name, value in {
        "EVENLY_QUEUE": url,
        "URL": url,
        "WORD": "p@ss",
        "OTHER": "p@ssage",
    }.items():
        monkeypatch.setenv(name, value)

    with pytest.warns(InputWarning, match="(URL|WORD) holds"), hidden_from_runners(url):
        assert os.environ.keys() & {"EVENLY_QUEUE", "URL", "WORD", "OTHER"} == {"OTHER"}
    assert os.environ["URL"] == url
