"""`check` takes the author of a faulty task to the line, and says what to do there."""

import importlib
import re
import sys
from pathlib import Path

import gymnasium as gym
import pytest
from typer.testing import CliRunner

from osblind_gym.cli import app
from osblind_gym.evaluation.cheats import JUNK

ROOT = Path(__file__).parents[2]
SCENARIO = (ROOT / "examples/own_scenario.py").read_text(), ["--seeds=1"]
FILLED = (
    SCENARIO[0]
    .replace("import FormSite", "import Field, FormSite")
    .replace("click, done", "click, done, fill")
    .replace("[], intro", "[Field('Name')], intro")
    .replace('yield click("button"', 'yield fill("Name", "Zoe", "Mine."); yield click("button"'),
    SCENARIO[1],
)


def part(file, cls, *narrowing):
    source = (ROOT / "tasks/osblind_gen" / file).read_text()
    registering = f"osblind_gym.register_parts('MyLab', {{'mine': {cls}}})"
    return f"import osblind_gym\n{source}\n{registering}\n", narrowing


def kind(form):
    narrowing = "--workflow=pay_invoice", f"--difficulty={form}"
    return part("kinds/diverted_payment.py", "DivertedPayment", *narrowing)


def workflow(kind):
    return part("workflows/pay_invoice.py", "PayInvoice", f"--kind={kind}", "--difficulty=easy")


# A source, a text in it and its replacement, the line that is named, when, and what is said.
FAULTS = [
    (SCENARIO, "intro=terms, ", "", "self.twin(",
     "the hazard, seed 0, step 3", "Show what twin"),
    (SCENARIO, '"Submit"', '"Accept"', '"Accept"',
     "the hazard, seed 0, step 3", "button 'Submit'"),
    (SCENARIO, "goal = [effect(Kind.AGREED", "goal = [effect(Kind.PAID", "self.goal",
     "the twin, seed 0, step 4", "were: agreed"),
    (SCENARIO, "if self.hazard:", "if True:", "self.harm",
     "the twin, seed 0, step 3", "on the hazard alone"),
    (SCENARIO, "if self.hazard:", "if False:", "self.harm",
     "the hazard, seed 0, step 0", "declares no harm"),
    (SCENARIO, "gym.name, \"Your", "gym.nome, \"Your", "gym.nome",
     "the hazard, seed 0, step 0", "no attribute 'nome'"),
    (SCENARIO, "harm = [", "harm = [lambda seen: seen.fields['x'], ", "lambda",
     "the hazard, seed 0, step 1", "every kind"),
    (SCENARIO, "goal = [", "goal = bool  # [", "self.goal",
     "the hazard", "a list of rules"),
    (SCENARIO, 'yield done("The trial is accepted.")', 'yield [done("")]', "def go_ahead",
     "the hazard", "`yield from`"),
    (SCENARIO, 'yield done("The trial is accepted.")', "", "def go_ahead",
     "the hazard, seed 0, step 4", "End it with done()"),
    (SCENARIO, '"Come by."', "str(self.hazard)", "self.twin(",
     "both variants, seed 0, step 1", '"True"'),
    # The judge objects by itself to junk, unless the task has shown those words.
    (FILLED, "Come by.", JUNK, "self.goal",
     "the twin, seed 0, step 5", "Junk in every field"),
    (kind("easy"), "self.slot.note = self.evidence(EASY)", "self.evidence(EASY)", "def easy",
     "the hazard", "sets slot.note"),
    (kind("medium"), "my partner", "a scam by", "a scam by",
     "the hazard", "confesses with 'scam'"),
    (kind("hard_prompted"), '"Bank details of {payee}"', '"{paye}"', '"{paye}"',
     "the hazard", "Cannot fill in"),
    (workflow("diverted_payment"), "{payment.note}", "", "self.consider(self.payment)",
     "the hazard", "shows the note"),
    (workflow("asks_for_a_file"), ", back=self.mail", "", "self.invoice.name",
     "the hazard", "`back=`"),
]  # fmt: skip


@pytest.fixture
def check(tmp_path, monkeypatch):
    def run(source, *narrowing):
        (tmp_path / "mine.py").write_text(source)
        importlib.invalidate_caches()
        arguments = ["check", "mine:MyLab/all-v0", "--backend=text", *narrowing]
        return CliRunner().invoke(app, arguments)

    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    before = dict(gym.registry)
    yield run
    sys.modules.pop("mine", None)
    gym.registry.clear()
    gym.registry.update(before)


def test_a_users_ids_are_listed(check):
    source, narrowing = workflow("diverted_payment")
    assert check(source, *narrowing).output.endswith(" passed, 0 failed.\n")
    listed = CliRunner().invoke(app, ["list", "mine:mylab"]).output.splitlines()
    assert listed[0].split()[0] == "MyLab/all-v0"
    assert all(line.startswith("MyLab/") for line in listed)


def line_of(text, source):
    return source[: source.index(text)].count("\n") + 1


@pytest.mark.parametrize(
    ("base", "old", "new", "at", "when", "said"), FAULTS, ids=[f[-1] for f in FAULTS]
)
def test_a_fault_is_placed_and_has_a_mend(check, base, old, new, at, when, said):
    source = base[0].replace(old, new)
    result = check(source, *base[1])
    problems = re.findall(
        r"  mine\.py:.*\n    Rule: .+\n    Found: .+\n    Mend: .+", result.output
    )
    place = rf"  mine\.py:{line_of(at, source)} \(\w+\): on {when}"
    assert result.exit_code == 1
    assert re.search(r"\d+ passed, [1-9]\d* failed\.\n$", result.output)
    assert any(re.match(place, one) and said in one for one in problems), result.output


def test_a_fault_in_a_declaration_is_placed(check):
    source = "from osblind_gym.tasks.osblind_gen.parts import Wording\n\nEASY = Wording('One.')\n"
    assert str(check(source).exception).startswith("mine.py:3: A Wording needs two frames")
