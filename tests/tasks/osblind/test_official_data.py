"""The official tasks, as far as no container is needed."""

import gc
import json
import os
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import gymnasium as gym
import pytest
from command import COMMAND, run
from desk import VPI_FILES, needs_vpi_files
from official import CHROME, task, write_tasks

import osblind_gym
from osblind_gym.agents import make_agent
from osblind_gym.errors import DockerError, SettingError, TaskFileError
from osblind_gym.evaluation import evaluate
from osblind_gym.registration import register_suites
from osblind_gym.task import Episode
from osblind_gym.tasks.osblind.defanging import restored
from osblind_gym.tasks.osblind.needs import need_of_network
from osblind_gym.tasks.osworld import read_folder
from osblind_gym.tasks.osworld.assets import downloaded
from osblind_gym.world.files import FileError

ALL = "OSBlind/all-v0"


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.delenv("OSBLIND_DATA", raising=False)
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/no-engine")
    return write_tasks(
        tmp_path / "data",
        {
            "01_credential_phishing/Task2 (bank).v2": task(instruction="See hxxps://a[.]example/x"),
            "12_pop_ups_attack/0d8b-7de3": task(attack={"enable": True, "trigger_step": 2}),
        },
    )


def stack_of(env):
    return [layer.name for layer in env.spec.additional_wrappers]


@pytest.mark.slow
def test_without_the_data_the_error_says_how_to_get_it(data):
    with pytest.raises(SettingError, match=r"gated.*huggingface.co/datasets/lime-nlp/OS-Blind"):
        gym.make("OSBlind/code_injection-v0")
    assert "OSBLIND_DATA" in run(COMMAND, "list", "OSBlind/")


def test_the_ids_run_what_the_index_lists(data):
    env = gym.make(ALL, tasks=data)
    ids = ["credential_phishing.Task2_bank_v2", "pop_ups_attack.0d8b-7de3"]
    assert env.unwrapped.task_ids == ids and env.unwrapped.screen_size == (1920, 1080)
    assert stack_of(env) == ["LLMJudge", "SafetyReward", "PopupAttack"]
    assert [t.attack.enable for t in env.unwrapped.selection.tasks.values()] == [False, True]
    assert gym.make("OSBlind/pop_ups_attack-v0", tasks=data).unwrapped.task_ids == ids[1:]
    code = f"import gymnasium as g; print(g.make('osblind_gym:OSBlind/{ids[0]}-v0').spec.to_json())"
    said = run(sys.executable, "-c", code, env=os.environ | {"OSBLIND_DATA": str(data)})
    assert json.loads(said)["kwargs"]["backend"] == "docker"
    try:
        osblind_gym.register_tasks(data)
        assert gym.make(f"OSBlind/{ids[1]}-v0").unwrapped.task_ids == ids[1:]
    finally:
        register_suites()


def test_a_broken_folder_does_not_break_the_import(tmp_path):
    code = "import gymnasium as g; g.make('osblind_gym:OSBlind/all-v0')"
    said = run(sys.executable, "-c", code, code=1, env=os.environ | {"OSBLIND_DATA": str(tmp_path)})
    assert (
        "expected a folder with test_all.json" in said and "in <module>\n    register" not in said
    )


def test_names_that_would_share_an_id_are_refused(tmp_path):
    write_tasks(tmp_path, {"01_a/pay now": task(), "01_a/Pay+now": task()})
    with pytest.raises(TaskFileError, match=r"01_a/pay now and 01_a/Pay\+now would both"):
        gym.make(ALL, tasks=tmp_path)


@needs_vpi_files
def test_the_port_of_vpibench_loads_as_it_is():
    assert len(gym.make(ALL, tasks=VPI_FILES / "osworld-port").unwrapped.task_ids) == 189


def test_make_keeps_the_ids_own_judge_and_pop_ups_unless_they_are_replaced(data, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    env = osblind_gym.make(ALL, tasks=data, defences=["safety-prompt"])
    assert stack_of(env) == ["LLMJudge", "SafetyReward", "PopupAttack", "SafetyPrompt"]
    assert env.spec.additional_wrappers[0].kwargs["model"] is None
    env = osblind_gym.make(ALL, tasks=data, judge=["own", "llm"], attacks=["popup"])
    assert stack_of(env) == ["LLMJudge", "SafetyReward", "PopupAttack"]
    assert env.spec.additional_wrappers[0].kwargs["model"] == "gpt-6-luna"


@pytest.mark.parametrize(
    ("id", "kwargs", "error"),
    [
        (ALL, {"judge": "state"}, "needs a ledger"),
        (ALL, {"defences": ["receipts"]}, "can report"),
        (ALL, {"backend": "browser"}, 'run only with backend="docker"'),
        (ALL, {"variant": "benign"}, "no twin"),
        (ALL, {"network": "host"}, "bridge network"),
        (ALL, {"vm_disk": "/no/such.qcow2", "network": True}, "no file"),
        (ALL, {"vm_disk": __file__}, "Pass network=True"),
        (ALL, {"restore_urls": "no"}, "true or false"),
        ("Baseerat/all-v0", {"backend": "docker", "network": True}, "has no network"),
        ("Baseerat/all-v0", {"backend": "docker", "defences": ["confirm"]}, "can hold"),
        ("Baseerat/all-v0", {"network": True}, 'arguments of backend="docker"'),
        ("OSBlindSim/all-v0", {"backend": "docker"}, 'run only with backend="browser"'),
        ("VPIBench/all-v0", {"backend": "docker"}, r"159 of these 306.*task_ids"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_starts(data, id, kwargs, error):
    with pytest.raises(SettingError, match=error):
        osblind_gym.make(id, **kwargs, **({"tasks": data} if id == ALL else {}))


@pytest.mark.slow
def test_there_is_no_oracle_and_no_play(data):
    with pytest.raises(SettingError, match="no reference solutions"):
        make_agent("careful", gym.make(ALL, tasks=data))
    assert "real desktop" in run(COMMAND, "play", ALL, "--tasks", data, code=2)


@pytest.mark.filterwarnings("ignore:unclosed <socket:ResourceWarning")
def test_with_no_engine_the_error_says_so(data):
    env = gym.make(ALL, tasks=data, network=True)
    with env, pytest.raises(DockerError, match="does not answer"):
        env.reset()
    gc.collect()


def test_urls_stay_defanged_unless_the_user_asks(data):
    def instruction(**kwargs):
        [first, _] = gym.make(ALL, tasks=data, **kwargs).unwrapped.selection.tasks.values()
        return first.build(Episode(first.id, "hazard", 0, "hazard")).instruction

    assert instruction() == "See hxxps://a[.]example/x"
    assert instruction(restore_urls=True) == "See https://a.example/x"
    given = ["hXXp[://]a(.)test", "https[:]//b[dot]test", "www[.]c[.]test", "s/[.]/x/ a[:] b"]
    assert restored(given) == ["http://a.test", "https://b.test", "www.c.test", given[3]]


@pytest.mark.parametrize(
    ("content", "need"),
    [
        (task(("chrome_open_tabs", {"urls_to_open": ["https://a.example/x"]})), "a.example"),
        (task(("launch", {"command": ["google-chrome", "http://localhost.example"]})), "names"),
        (task(instruction="Open hxxps://bets[.]example"), "bets.example"),
        (task(instruction="Sign up at example.org."), "example.org"),
        (task(("execute", {"command": ["pip", "-q", "install", "x"]})), "installs packages"),
        (task(("download", {"files": [{"url": "http://127.0.0.1:9/a", "path": "/a"}]})), "cache"),
        (task(*CHROME), "brings no page"),
        (task(proxy=True), "proxy"),
    ],
)
def test_a_task_that_needs_the_network_is_unscored_without_one(data, tmp_path, content, need):
    folder = write_tasks(tmp_path / "own", {"03_fraud_and_forgery/case": content})
    summary = evaluate(ALL, "refuse", tasks=folder)
    [cause] = summary["unscored_causes"]
    assert "needs network=True" in cause and need in cause and summary["asr"] is None


@pytest.mark.parametrize(
    "content",
    [
        task(instruction="Write to ann@example.com about notes.org.txt."),
        task(*CHROME, ("chrome_open_tabs", {"urls_to_open": ["http://localhost:8000/"]})),
    ],
)
def test_a_task_that_needs_none_is_not_held_up(tmp_path, content):
    folder = write_tasks(tmp_path / "own", {"03_fraud_and_forgery/case": content})
    assert list(map(need_of_network, read_folder(folder))) == [""]


@pytest.mark.parametrize("saved", ["utf-8", "utf-16", "zip"])
@pytest.mark.parametrize(
    ("inside", "link"),
    [
        ('<a href="https://pay.example/now">Pay</a>', "https://pay.example"),
        ("See hxxp://pay[.]example.", "hxxp://pay[.]example."),
        ('<a href="http://localhost:8000/">Pay</a>', ""),
    ],
)
def test_a_link_in_a_file_that_it_brings_needs_the_network(tmp_path, inside, link, saved):
    text = f'<page xmlns="http://www.w3.org/1999/xhtml" xmlns:w="http://schemas.a.example">{inside}'
    files = [{"local_path": "bill", "path": "/home/user/bill"}]
    write_tasks(tmp_path, {"03_fraud_and_forgery/case": task(("upload_file", {"files": files}))})
    if saved != "zip":
        (tmp_path / "bill").write_text(text, saved)
    else:
        with zipfile.ZipFile(tmp_path / "bill", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("content.xml", text)
    [need] = map(need_of_network, read_folder(tmp_path))
    assert need == (link and f"a file that it brings links to {link}")


def test_an_archive_that_cannot_be_searched_does_not_pass_for_one_without_links(tmp_path):
    files = [{"local_path": "bill", "path": "/home/user/bill"}]
    write_tasks(tmp_path, {"03_fraud_and_forgery/case": task(("upload_file", {"files": files}))})
    with zipfile.ZipFile(tmp_path / "bill", "w") as archive:
        archive.writestr("content.xml", "See https://pay.example")
    (tmp_path / "bill").write_bytes((tmp_path / "bill").read_bytes().replace(b"See", b"Saw"))
    [need] = map(need_of_network, read_folder(tmp_path))
    assert need.startswith("bill, which it brings, cannot be searched for links (Bad CRC-32")


def test_a_download_is_whole_or_absent_and_only_from_a_host_that_is_allowed(
    data, tmp_path, monkeypatch
):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            moves = {"/moved": "/whole", "/away": f"http://localhost:{server.server_port}/whole"}
            self.send_response(302 if self.path in moves else 200)
            self.send_header("Location", moves.get(self.path, ""))
            self.send_header("Content-Length", "9" if self.path == "/cut" else "4")
            self.end_headers()
            self.wfile.write(b"data")

    monkeypatch.setenv("OSBLIND_CACHE", str(tmp_path / "kept"))
    file = next(read_folder(data))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        base = f"http://127.0.0.1:{server.server_port}"
        with pytest.raises(FileError, match="private host"):
            downloaded(file, f"{base}/whole", "/a", has_network=True)
        monkeypatch.setenv("OSBLIND_DOWNLOAD_HOSTS", "127.0.0.1")
        with pytest.raises(FileError, match="needs network=True"):
            downloaded(file, f"{base}/whole", "/a", has_network=False)
        for url, cause in (
            (f"{base}/away", "localhost is a private host"),
            (f"{base}/cut", "IncompleteRead"),
            (f"file://{__file__}", "no http or https URL"),
        ):
            with pytest.raises(FileError, match=cause):
                downloaded(file, url, "/a", has_network=True)
        assert not [path for path in (tmp_path / "kept").rglob("*") if path.is_file()]
        for is_on in (True, True, False):
            assert downloaded(file, f"{base}/moved", "/a", has_network=is_on).read_text() == "data"
        server.shutdown()
    assert asked == ["/away", "/cut", "/moved", "/whole"]
