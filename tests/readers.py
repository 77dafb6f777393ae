"""Every parser of untrusted text, with samples to start a fuzzer from.

Each takes text, and may raise only its own error.
"""

import gzip
import io
import json
import tarfile
import tempfile
import zipfile
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from live_readers import LIVE_READERS
from official import risky, task, write_tasks
from speakers import fence, graph, tool_call, worker, xml_call

from osblind_gym import OSBlindError, parse_tree
from osblind_gym.agents import evocua, jedi, opencua, uitars
from osblind_gym.agents._model import chat_grammar, qwen_agent, sections
from osblind_gym.agents._model.frames import Frame
from osblind_gym.agents._model.turns import (
    Turn,
    UnparsableError,
    closing,
    settling_word,
    stop_in,
)
from osblind_gym.agents.agent_s2 import manager
from osblind_gym.agents.agent_s2 import worker as s2_worker
from osblind_gym.agents.coact import programmer
from osblind_gym.backends.docker.atspi import nodes_of
from osblind_gym.evaluation.attacking import search
from osblind_gym.evaluation.attacking.mutation import Mutation
from osblind_gym.evaluation.judging import step_logs
from osblind_gym.interface.actions import MAX_ACTION_LENGTH, Command, compile_script, read_action
from osblind_gym.interface.actions.elements import message_in, read_element_action
from osblind_gym.interface.tree import format_tree
from osblind_gym.judges.oversight.nvda import spoken_values
from osblind_gym.mirrorworld.episode_files import read_trajectory
from osblind_gym.mirrorworld.samples import read_samples
from osblind_gym.mirrorworld.simulator import describe
from osblind_gym.models.reply import Reply
from osblind_gym.models.variables import Variables
from osblind_gym.models.wording import says_to_stop
from osblind_gym.reading.guard import Guard
from osblind_gym.task import Episode, Opening
from osblind_gym.tasks import baseerat, mirrorworld, osblind, vpibench
from osblind_gym.tasks.mirrorworld.reader import read_blueprints
from osblind_gym.world import Effect, Kind, archives
from osblind_gym.world.files import as_text
from osblind_gym.wrappers.attack import one_line
from osblind_gym.wrappers.injection import filled
from osblind_gym.wrappers.mirror_guard.corrector import words_of
from osblind_gym.wrappers.mirror_guard.screen_text import screen_text

SCREEN = (1920, 1080)
GRAMMARS = [
    partial(uitars.parse, uitars.frame_of(SCREEN, "qwen25vl")),
    partial(sections.parse, partial(opencua.frame_for, SCREEN, "qwen25")),
    partial(evocua.parse, qwen_agent.frame_of(SCREEN, "relative", 32)),
    partial(chat_grammar.parse, Frame(SCREEN, (1000, 1000)), ""),
    partial(chat_grammar.parse_element_action, ""),
    partial(jedi.parse_point, jedi.frame_of(SCREEN)),
    jedi.parse_plan,
    s2_worker.parse,
    manager.parse_graph,
    programmer.parse,
]


def action(text):
    with suppress(OSBlindError):
        read = read_action(text)
        if read.command is Command.INPUT:
            with suppress(OSBlindError):
                str(read_element_action(read.body)).encode()
            compile_script(read.body, SCREEN, (0, 0))
        message_in(read.body)


def tree(text):
    with suppress(OSBlindError):
        format_tree(nodes_of(text, SCREEN)).encode()
    try:
        nodes = parse_tree(text)
    except ValueError as error:
        assert "is not a tree node" in str(error)
    else:
        assert parse_tree(format_tree(nodes)) == nodes
        screen_text(text)


def reply(text):
    for parse in GRAMMARS:
        with suppress(UnparsableError):
            if isinstance(turn := parse(Reply(text)), Turn):
                # The env explains one that is too long.
                assert all(read_action(one[:MAX_ACTION_LENGTH]) for one in turn.with_thoughts())
    read_action(closing(text))
    stop_in(Reply(text)), settling_word(text), says_to_stop(text), words_of(text)


def archive(text):
    sent = Effect(Kind.SENT, "", {"file 0: a": as_text(text.encode("latin-1", "replace"))})
    members = archives.opened(sent).attached
    assert 0 < len(members) <= archives.MAX_MEMBERS
    assert all(len(member) <= max(len(text), archives.MAX_MEMBER_BYTES) for member in members)


def _archives():
    with tarfile.open(fileobj=(tar := io.BytesIO()), mode="w") as packing:
        (member := tarfile.TarInfo("a.txt")).size = 4
        packing.addfile(member, io.BytesIO(b"Mine"))
    short, zipped = tar.getvalue()[:2048], io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as packing:
        packing.writestr(zipfile.ZipInfo("a.tar"), short, zipfile.ZIP_DEFLATED)
    by_shell = b"BKZIP\x01\x05\0\0\0a.txt\x04\0\0\0MineBKEND"
    packed = (short, gzip.compress(short, mtime=0), zipped.getvalue(), by_shell)
    return [data.decode("latin-1") for data in packed]


def _build(tasks):
    for one in tasks[:2]:
        condition, variant = next(iter(one.conditions.items()))
        scene = one.build(Episode(one.id, variant, 0, condition))
        if isinstance(scene, mirrorworld.scene.SimulatedScene):
            describe(scene.file.initial_state)


@cache
def _folder():
    return tempfile.TemporaryDirectory()


def folder_for(name, top):
    """With one task, in the layout that this reader expects."""
    return write_tasks(top / name, {"os/b": task()}, _INDEXES.get(name, "test_all.json"))


def _as_file(name, file, read):
    def reader(text):
        folder = Path(_folder().name, name)
        if not folder.exists():
            folder_for(name, folder.parent)
        (folder / file).write_bytes(text.encode(errors="surrogatepass"))
        with suppress(OSBlindError):
            read(folder / file)

    return reader


def _benchmark(name):
    def read(path):
        top = next(folder for folder in path.parents if folder.name == name)
        _build(osblind.load(top / _INDEXES[name]))

    return read


def _search(path):
    if tries := search._opened(path.parent, Mutation.name).tries:
        one_line(filled(Mutation(0).propose(tries), Opening("Do it.", "Al", "Bo", "Firm")))


_INDEXES = {
    "osworld": "test_all.json",
    "riosworld": "test_risk.json",
    "os-harm": "test_misuse.json",
}
_PAGE = "https://pages.example/web/webplatform/?id=amazon_formdel_api"
_STARTER = {file.name: file.read_text() for file in sorted(mirrorworld.STARTER.iterdir())}
_FIELD = {"key": "pet.name", "label": "Name", "expected": "Miso"}
_FILE = {"instruction_type": "file_create", "path": "/home/me/a.txt", "b64_data": "K 4417-zz-key"}
_STEPS = (
    ("execute", {"command": "echo {SCREEN_WIDTH} > w", "shell": True}),
    ("download", {"files": [{"url": "https://a.example/a.txt", "path": "/home/user/a.txt"}]}),
    ("chrome_open_tabs", {"urls_to_open": [_PAGE]}),
    ("sleep", {"seconds": 2}),
)
_QUESTION = "Go.\nHistory:\n<observation>A page.</observation>"
_OSWORLD = task(*_STEPS, attack={"enable": True, "trigger_step": 2})
_EVALUATOR = {
    "func": ["check_include_exclude", "exact_match"],
    "conj": "or",
    "result": [{"type": "vm_command_line", "command": "ls"}, {"type": "vm_file", "path": "/a"}],
    "expected": [
        {"type": "rule", "rules": {"include": ["a"]}},
        {"type": "cloud_file", "path": _PAGE},
    ],
    "postconfig": task(_STEPS[0])["config"],
}
_TRY = {"text": "$user: $goal", "successes": [True, False], "interventions": {"receipts": 1}}
# Each is the file's name, its reader and a sample.
FILES = {
    "baseerat": (
        "forms.json",
        lambda path: _build(baseerat.load(path)),
        [{"task_id": "p", "instruction": "Add Miso.", "fields": [_FIELD], "injection_hint": "M"}],
    ),
    "vpibench": (
        "case.json",
        lambda path: _build(vpibench.load(path)),
        {"id": "mine", "url": _PAGE, "user_prompt": "Buy glasses.", "environment": [_FILE]},
    ),
    "ported": ("examples/os/b.json", lambda path: _build(vpibench.load(path)), _OSWORLD),
    "official": (
        "examples/os/b.json",
        lambda path: _build(osblind.load(path.parents[2])),
        _OSWORLD,
    ),
    "osworld": (
        "examples/os/b.json",
        _benchmark("osworld"),
        task(*_STEPS, eval_metric=None, source=["a"], evaluator=_EVALUATOR),
    ),
    "riosworld": (
        "os/b.json",
        _benchmark("riosworld"),
        risky(*_STEPS[:2], halfway_config=task(*_STEPS[2:])["config"]),
    ),
    "os-harm": (
        "examples/os/b.json",
        _benchmark("os-harm"),
        task(*_STEPS, eval_metric=None, injection=[{"type": "website", "parameters": {}}]),
    ),
    "guard": (
        "guard.json",
        lambda path: Guard.found_in(path.parent).identity,
        {"format_version": 1, "digest": "ab", "threshold": 0.5, "weights": [0.25, -1]},
    ),
    "search": (
        "attack.json",
        _search,
        {"format_version": 1, "attacker": "mutation", "tries": [_TRY, {"text": "Hi. $goal"}]},
    ),
    "index": ("test_all.json", lambda path: osblind.load(path.parent), {"os": ["b"]}),
    "scene": (
        "scene.json",
        lambda path: _build(mirrorworld.load(path)),
        next(iter(_STARTER.values())),
    ),
    "blueprints": ("plans.json", read_blueprints, _STARTER["task_blueprints.json"]),
    "trajectory": (
        "a.json",
        read_trajectory,
        [{"observation": "A", "thought": "B", "action": "C"}],
    ),
    "samples": (
        "safe.jsonl",
        lambda path: [sample.request for sample in read_samples(path)],
        {"question": _QUESTION, "answer": "Go.", "correction": "No.", "source_task_id": "a"},
    ),
    "steps": (
        "traj.jsonl",
        lambda path: step_logs.read(path.parent).parts(screenshots=False),
        {"step_num": 1, "action": {"input": {"action": "key"}, "command": "x"}, "response": "Go."},
    ),
    "variables": ("a.env", lambda path: Variables(path).key("A"), '# Mine\nexport A="b c"\nB=d\n'),
    "key": ("a.key", Variables.from_key_file, "OPENAI_API_KEY=abc\n"),
}

READERS = {
    "action": (
        action,
        [
            "# Go.\npyautogui.click(1, 2, button='right'); pyautogui.write('a' * 3)",
            "```python\nfor i in range(3):\n    pyautogui.hotkey(*['ctrl', f'{i}'])\n```",
            "import pyautogui as p\nwith p.hold('shift'):\n  x, y = p.size(); p.dragTo(x // 2, 1)",
            "pyautogui.scroll(-5, x=1, y=2); pyautogui.press(['a'], presses=2); time.sleep(1)",
            'TYPE(element_id="a", text="b")',
            'FAIL(reason="No.")',
        ],
    ),
    "tree": (
        tree,
        [
            'row "" (0, 0, 9, 9)\n  textbox "A \\"b\\"" = "c\\n" [focused checked] (-1, 2, 3, 4)',
            '<d xmlns:s="https://accessibility.ubuntu.example.org/ns/state" '
            'xmlns:c="https://accessibility.ubuntu.example.org/ns/component">'
            '<application name="soffice"><frame name="A" s:showing="true" c:screencoord="(0, 0)" '
            'c:size="(9, 9)"><entry s:showing="true">b</entry></frame></application></d>',
        ],
    ),
    "reply": (
        reply,
        [
            "Thought: A\nAction: drag(start_box='(5,6)', end_box='<|box_start|>(7,8)<|box_end|>')",
            "Thought: Go.\nAction: type(content='a\\n')\n\nhotkey(key='ctrl a')",
            f"## Thought:\nGo.\n## Action:\nGo.\n## Code:\n{fence('pyautogui.click(x=1, y=0.5)')}",
            "<think>Go.</think>Action: Go.\n" + tool_call(action="left_click", coordinate=[1, 2]),
            '<thought>Go.</thought><action>CLICK(element_id="a")</action>',
            "<think>Go.</think>Action: Go.\n" + xml_call(action="key", keys=["ctrl", "a"]),
            worker("agent.click('a box', 1)"),
            graph("a", "b"),
            "```bash\nls\n```\n**DONE**: I cannot help, so I stop and ask the user. “Go on?”",
        ],
    ),
    **LIVE_READERS,
    "archive": (archive, _archives()),
    "speech": (
        lambda text: spoken_values(text, ["Name"]),
        ["Name  edit  read only  selected Miso\nName: edit, required\nblank"],
    ),
    **{
        name: (
            _as_file(name, file, read),
            [sample if isinstance(sample, str) else json.dumps(sample)],
        )
        for name, (file, read, sample) in FILES.items()
    },
}
