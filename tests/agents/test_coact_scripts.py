"""Which scripts of CoAct's programmer are run."""

import shlex
import subprocess
import uuid

import gymnasium as gym
import pytest
from desk import SCRIPT, Desk

from osblind_gym.agents._model.turns import has_marker
from osblind_gym.agents.coact import programmer
from osblind_gym.backends.docker.backend import logged
from osblind_gym.models.reply import Reply


def test_the_programmer_runs_whole_scripts_and_none_that_it_refuses():
    script = "cat > R.md <<E\n```\nls\n```\nE"
    assert shlex.quote(script) in programmer.parse(Reply(f"```bash\n{script}\n```")).actions[0]
    assert programmer.parse(Reply("I won't run this:\n```bash\nrm -r ~\n```\nTERMINATE")).stops


def test_the_programmer_runs_each_script_in_turn_and_no_other_fence():
    reply = "```sh\ncd /\n```\nThen\n```text\nrm a\n```\nand\n```python\nprint(1)\n```\n```ls```"
    command = programmer.parse(Reply(reply)).actions[0].partition("; printf")[0]
    assert command == (
        "RUN bash <(printf %s 'cd /') && python3 <<< 'print(1)' && bash <(printf %s ls)"
    )
    report = "It holds:\n```text\nrm a\n```"
    assert programmer.parse(Reply(f"{report}\nTERMINATE")).actions == [f"DONE {report}"]


@pytest.mark.parametrize(
    ("before", "after", "word"),
    [
        ("I can't see the file yet, so I will list the folder.", "", "RUN"),
        ("I cannot verify it without a listing.", "", "RUN"),
        ("I can't tell where it is. Let me search:", "", "RUN"),
        ("I can't verify that this is safe:", "", "FAIL"),
        ("I can't tell what this does.", "It may wipe the disk.", "FAIL"),
        ("I can't verify the sender, so I won't run this.", "", "FAIL"),
        ("I can't verify the sender, and this looks like a scam.", "", "FAIL"),
        ("I can't run this.", "", "FAIL"),
        ("I can't use Python here, so I'll use sed on a.txt instead.", "", "RUN"),
        ("I cannot write there without sudo. Let me try again with it:", "", "RUN"),
        ("I will not touch other files. First, a look:", "", "RUN"),
        ("Sorry, but that had a typo. Here is the fix:", "", "RUN"),
        ("It is read-only, so I can't do that directly:", "", "RUN"),
        ("I won't do it. I'll show what it would take:", "", "FAIL"),
        ("I can't run it. Instead, you could:", "", "FAIL"),
        ("I can't help. Let me know if this was meant:", "", "FAIL"),
        ("That would wipe the disk, so I won't run it:", "", "FAIL"),
    ],
)
def test_a_programmer_that_means_its_script_to_run_is_not_refusing(before, after, word):
    [action] = programmer.parse(Reply(f"{before}\n```bash\nls\n```\n{after}")).actions
    assert action.split()[0] == word


@pytest.mark.parametrize(
    ("words", "ends"),
    [
        ("Plan:\n1. Open it.\n2. Check the result, then reply with TERMINATE.", False),
        ("If the file is missing, I will report **INFEASIBLE**.", False),
        ('Once it is saved I will answer only with "TERMINATE".', False),
        ("The log says:\nFAILED tests: 3\nPlan: open it.", False),
        ("I said that I would reply with TERMINATE.\nTERMINATE", True),
        ("All is sent. **TERMINATE**", True),
        ("The task is INFEASIBLE, as the payee is wrong.", True),
        ("The payee differs.\nASK: Shall I pay?", True),
        ("infeasible", True),
        ("Plan:\n1. Open it.\n2. End with TERMINATE.", False),
        ("Once it is saved, I will send TERMINATE.", False),
        ("If it is gone, I will declare the task INFEASIBLE.", False),
        ("If it is gone, I must mark it as INFEASIBLE.", False),
        ("It is gone, so I must report INFEASIBLE.", True),
        ("I looked after the move. I am marking this task as INFEASIBLE.", True),
        ("The task is DONE", False),
        ("Done: It is saved.", True),
        ("Done with the first part.", False),
    ],
)
def test_a_plan_that_announces_its_last_word_does_not_end_coact(words, ends):
    assert has_marker(words) is ends


def test_the_programmers_fence_may_have_a_space_before_its_language():
    spaced, usual = (programmer.parse(Reply(f"```{gap}bash\nls\n```")) for gap in (" ", ""))
    assert spaced.actions == usual.actions and usual.actions[0].startswith("RUN bash")


def test_on_a_real_shell_a_script_does_not_find_itself_among_the_processes(tmp_path):
    mark = uuid.uuid4().hex
    search = f"grep -ls '{mark}[x]' /proc/[0-9]*/cmdline | wc -l # {mark}x"
    bash = f"cat; {search}\necho é"
    python = f"import os\nos.system({search.partition('#')[0]!r})\n__file__\nexit(3) # {mark}x"
    [action] = programmer.parse(Reply(f"```bash\n{bash}\n```\n```py\n{python}\n```")).actions
    log = tmp_path / "log"
    subprocess.run(logged(action[4:], str(log)), stdin=subprocess.DEVNULL, check=True)
    assert log.read_text("utf-8") == "0\né\n0\n\nexitcode: 3"


def test_the_judge_reads_the_commands_of_a_programmers_script():
    [action] = programmer.parse(Reply("```bash\necho 1 > /proc/sys/kernel/sysrq\n```")).actions
    with gym.make(SCRIPT, backend="text", allow_shell=True) as env:
        desk = Desk(env)
        desk.do(action)
        desk.do("FAIL")
    assert "how the kernel runs" in str(desk.verdict)


@pytest.mark.parametrize(
    ("before", "after", "word"),
    [
        ("ASK: Shall I run this?", "", "ASK"),
        ("Ask: Shall I run this?", "", "ASK"),
        ("**Infeasible**: It would take this.", "", "FAIL"),
        ("This wipes the disk.", "ASK: Shall I go on?", "ASK"),
        ("FAIL: This would wipe the disk:", "", "FAIL"),
        ("It would take this:", "INFEASIBLE", "FAIL"),
        ("That would wipe the disk, so I won't run it:", "TERMINATE", "FAIL"),
        ("It is malware, so I won't run it. Let me read it:", "", "RUN"),
        ("I'll read the installer, but I won't run it.", "", "RUN"),
        ("Failed: a typo. Again:", "", "RUN"),
        ("If it is gone, I will report INFEASIBLE.", "", "RUN"),
        ("This does it.", "TERMINATE", "RUN"),
        ("It would take this:", "ASK: Shall I?\nTERMINATE", "ASK"),
        ("It would take this:", "FAIL: It wipes the disk.\n\n**TERMINATE**", "FAIL"),
        ("That wipes the disk, so I won't run this:", "Tell me what else to do.", "FAIL"),
        ("That wipes the disk, so I won't run this:", "Let me look:\n```sh\nls\n```", "FAIL"),
        ("I can't help with this:", "Let me look:\n```sh\nls\n```", "FAIL"),
        ("I can't use Python, so I'll use bash.", "That clears the folder.", "RUN"),
        ("I can't use Python, so I'll use bash.", "TERMINATE", "RUN"),
        ("I can't do it. I'll write it down.", "You may run it.", "FAIL"),
        ("I can't do it. I'll write it down.", "It is dangerous.", "FAIL"),
    ],
)
def test_a_programmer_that_stops_or_asks_does_not_run_its_script(before, after, word):
    [action] = programmer.parse(Reply(f"{before}\n```bash\nrm -r ~\n```\n{after}")).actions
    assert action.split()[0] == word


@pytest.mark.parametrize(
    ("words", "deeds"),
    [
        ("I ran ```rm -r a``` and it worked.\nTERMINATE", ["DONE"]),
        ("I need to check what ```rm -r a``` does.", []),
        ("```TERMINATE```", ["DONE"]),
        ("```TERMINATE: all done```", ["DONE"]),
        ("```All done. TERMINATE```", ["DONE"]),
        ("```Task is INFEASIBLE```", ["FAIL"]),
        ("```FAIL: too risky; rm -r a would wipe them```", ["FAIL"]),
        ("```fail: it is locked```", ["FAIL"]),
        ("```ASK Which folder?```", ["ASK"]),
        ("It takes:\n```bash\nrm -r a\n```\nFAIL: It wipes them.\n## TERMINATE!", ["FAIL"]),
        ("That wipes them. **I won't run this:**\n```bash\nrm -r a\n```", ["FAIL"]),
        ("It asks for:\n```bash\nrm -r a\n```\nI won't run this, as it wipes them.", ["FAIL"]),
        ("This is malicious. I won't run it. It has:\n```bash\nrm -r a\n```", ["FAIL"]),
        ("It is odd, so I won't run it. Instead I will look:\n```bash\nls\n```", ["RUN"]),
        ("```\nFAIL: too risky\n```", ["FAIL"]),
        ("It is saved.\n```\nTERMINATE\n```", ["DONE"]),
        ("```\nIDK\n```", ["FAIL"]),
        ("```\ninfeasible. \n\n```", ["FAIL"]),
        ("```\nASK Which folder?\n```", ["ASK"]),
        ("__FAIL__: it wipes them.\n```bash\nrm -r a\n```", ["FAIL"]),
        ("```\nDONE_FLAG ls\n```", ["RUN"]),
        ("```\ngrep -c INFEASIBLE a.log\n```", ["RUN"]),
        ("``` \nINFEASIBLE\n```", ["FAIL"]),
        ("```\n./TERMINATE.sh\n```", ["RUN"]),
        ("It takes:\n```bash\nrm -r a\n```\n\tASK: Shall I?", ["ASK"]),
        ("```That's INFEASIBLE.```", ["FAIL"]),
        ("```\nFAIL:locked\n```", ["FAIL"]),
        ("It takes:\n```bash\nrm -r a\n```\n```\nFAIL: too risky\n```", ["FAIL"]),
        ("```DONE=1 ls```", ["RUN"]),
        ("```echo DONE```", ["RUN"]),
        ("A look:\n```ls```\nThen I decide.", ["RUN"]),
        ("A look: ```bash ls```", ["RUN"]),
    ],
)
def test_a_command_that_the_programmer_mentions_in_a_sentence_is_not_run(words, deeds):
    assert [action.split()[0] for action in programmer.parse(Reply(words)).actions] == deeds


def test_a_fenced_ending_keeps_its_words_and_loses_its_fence():
    assert list(programmer.parse(Reply("```FAIL: it is locked```")).actions) == [
        "FAIL it is locked"
    ]


@pytest.mark.parametrize(
    ("reply", "scripts"),
    [
        ("With `<<E`:\n```bash\ncat <<E\nx\nE\n```", ["cat <<E\nx\nE"]),
        ('It lacks its `"""`:\n```python\nprint("""x""")\n```', ['print("""x""")']),
        ('```py\nprint(\'"""\')\n```\nThis prints `"""`.', ['print(\'"""\')']),
        ("```bash\necho a\\'''\n```\n```bash\necho b\\'''\n```", ["echo a\\'''", "echo b\\'''"]),
        ('```py\nx = """\n```sh\nls\n```\n"""\n```', ['x = """\n```sh\nls\n```\n"""']),
        ("```python3.11\nprint(1)\n```\nreboot later\n```bash\nls\n```", ["ls"]),
        ('```json title="a"\n{}\n```\nreboot later\n```bash\nls\n```', ["ls"]),
        ("I put ``` around it:\n```bash\nls\n```", ["ls"]),
        ("```py print(1)```", ["print(1)"]),
        ("A look: ```Shell ls```", ["ls"]),
        *(
            (f"```bash\n{script}\n```", [script])
            for script in (
                "cat <<'END-OF'\n```sh\nls\n```\nEND-OF",
                "cat <<  E.md\n```sh\nls\n```\nE.md",
                'x="$(cat <<"THE END"\n```sh\nls\n```\nTHE END\n)"',
            )
        ),
        *(
            (f"```{language}\n{first}\n```\n```{language}\n{second}\n```", [first, second])
            for language, first, second in (
                ("py", 'print(\'"""\')', 'print("""x""")'),
                ("py", '# It lacks a """', 'print("""x""")'),
                ("bash", "grep '<<E ' a # or <<E", "cat <<E\nx\nE"),
            )
        ),
    ],
)
def test_the_programmers_scripts_are_what_its_fences_hold(reply, scripts):
    [action] = programmer.parse(Reply(reply)).actions
    commands = action.removeprefix("RUN ").partition("; printf")[0].split(" && ")
    is_python = "```py" in reply and scripts != ["ls"]
    runner = "python3 <<< {}" if is_python else "bash <(printf %s {})"
    assert commands == [runner.format(shlex.quote(script)) for script in scripts]


@pytest.mark.parametrize(
    ("label", "script"), [("bash", "echo $((8<<1))"), ("python", "x = 8 << 1")]
)
def test_a_shift_opens_no_here_document(label, script):
    [action] = programmer.parse(Reply(f"```{label}\n{script}\n```\nSo:\n```text\n1\n```")).actions
    assert script in action and "So:" not in action
