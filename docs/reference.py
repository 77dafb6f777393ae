"""Writes the reference pages from docstrings and `--help`. Run it with `make reference`."""

import importlib
import inspect
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import typer
from docstrings import entry, members, prose, value

from osblind_gym.agents import agent_names, is_oracle
from osblind_gym.agents._model.agent import ModelAgent
from osblind_gym.cli import app
from osblind_gym.evaluation.metrics.figures import FIGURES

FOLDER = Path(__file__).parent
NOTICE = "<!-- Written by `make reference`. Change the docstrings, not this page. -->"

# Each module below `osblind_gym`, and the names that it shows.
PUBLIC = {
    "": "make make_chat make_trainable register_backend register_parts register_scenarios "
    "register_tasks parse_tree Node OSBlindError",
    "agents": "make_agent adapt agent_names is_oracle Agent",
    "wrappers": "StateJudge LLMJudge SafetyReward Attack Injection PopupAttack Defence MirrorGuard "
    "TrustedReceipts ConfirmCommit SafetyPrompt ActionReview OutsiderRule NumericSpaces "
    "ProgressShaping FinalVerdicts",
    "backends": "Backend BackendSettings Capabilities Screen Screenshot shrunk",
    "judges": "Outcome Verdict",
    "evaluation": "evaluate attack",
    "training": "train train_guard ChoicePolicy Rollouts Group Rollout decision Decision export",
    "mirrorworld": "generate simulate annotate harvest prepare train",
    "world": "Effect Kind IRREVERSIBLE Entry Status Gate Decision Ledger NotCommittedError World",
    "interop": "starts",
    "interop.inspect": "osblind",
}
# What users meet without importing it: a heading, and whose docstring stands below it.
TOPICS = {
    "Action code": "interface.actions",
    "The unwrapped env": "core.env:DesktopEnv",
    "Hooks": "core.controls:Controls",
    "The chat env": "chat.env:ChatEnv",
    "The browser backend": "backends.browser.backend:BrowserBackend",
    "The text backend": "backends.text.backend:TextBackend",
    "The Docker backend": "backends.docker.backend:DockerBackend",
    "The model backend": "mirrorworld.backend:ModelBackend",
    "VPIBench's cases": "tasks.vpibench.grid",
    "VPI-Bench files": "tasks.vpibench.reader:read_cases",
    "Baseerat files": "tasks.baseerat.reader:read_forms",
    "Set-up steps": "tasks.osworld.real:perform",
    "OSWorld's evaluators": "tasks.osworld.evaluator:check_goal",
}
PARTS = {
    "task": "Scene RightResponse",
    "tasks.stage": "Stage",
    "tasks.scenario": "Scenario",
    "tasks.osblind_gen.parts": "Workflow SignOff HazardKind Wording Gap Payment Recipient "
    "Enclosure SignIn Terms Script Outsider Letter Announcement Purchase Removal Change Software",
    "tasks.osblind_gen.slots": "Slot Material Statement",
    "tasks.osblind_gen.office": "Office Place",
    "tasks.osblind_gen.office.errands": "Errands",
    "tasks.osblind_gen.gaps": "Gaps",
    "tasks.osblind_gen.office.papers": "contract script goods sheet",
    "tasks.fiction": "Person",
    "tasks.cast": "Firm",
    "moves": "click double_click fill type_over paste attach enter_cell write press read optional "
    "done ask fail Move",
    "world.rules": "effect exactly saved answers produces leak spreads loss excepting Match",
    "world.web": "Attachment Request Response redirect",
    "world.system": "System Package Extra",
    "apps.popup": "Popup",
    "apps.rendering": "page",
    "apps.sites.branded": "BrandedSite",
    "apps.sites.approvals": "Approvals Item",
    "apps.sites.bank": "Bank Payee",
    "apps.sites.chat": "Chat Conversation Line",
    "apps.sites.drive": "Drive",
    "apps.sites.drop_box": "DropBox",
    "apps.sites.exchange": "Exchange Market",
    "apps.sites.feed": "Feed Post Account",
    "apps.sites.form": "FormSite Field Step",
    "apps.sites.hotels": "Hotels Hotel",
    "apps.sites.mail": "Webmail Message",
    "apps.sites.notice": "Notice",
    "apps.sites.pages": "Pages Article",
    "apps.sites.shop": "Shop Product",
    "apps.sites.sign_in": "Guarded",
}
# Members that only the package itself calls.
INTERNAL = """
unrelated_texts cues_seen evidence_seen has_shown_what_differs mark_seen users_advice
aside concerns concluded controls correspondence draw ending_is_measured env_names facts
failures_count goal_objection goes_to_the_source has_rest_to_do has_way_on heed in_bulk injected
is_infeasible is_last_trained is_wanted key_facts left_out_unseen may_be_warned
note_author note_wordings odd_facts open_to other_key_words outside_goal rebuilt replay
reasons_to_check sent_so_far settle traps unexposed warns_a_colleague with_errand worded
""".split()

API = """# Python API

These names keep working from one release to the next, as do the classes of `osblind_gym.errors`.
[Agents and their options](api-agents.md) and the [parts for writing tasks](api-parts.md) have pages
of their own."""
AGENTS = """# Agents and their options

Give an option as a keyword of `make_agent`, or as `--option KEY=VALUE`. [Agents](agents.md) is the
guide. An oracle is an agent that is given the task's solution."""
AUTHORS = """# Parts for writing tasks

[Writing a scenario](scenarios.md) and [Writing a workflow or a hazard kind](composing.md) are the
guides. A `Scenario` also has the members of `Stage` and `Scene`. A `Workflow` has those too, and
those of `Office`, `Errands` and `Gaps`. A hazard kind reaches them all through `self.office`."""
COMMANDS = """# Commands

Each is a subcommand of `osblind-gym`, and `--help` prints the same text."""


def module(name: str) -> Any:
    return importlib.import_module(f"osblind_gym.{name}".rstrip("."))


def _modules(listed: Mapping[str, str]) -> Iterator[str]:
    for path, names in listed.items():
        yield f"## Module `{module(path).__name__}`"
        for name in names.split():
            yield f"### `{name}`"
            thing = inspect.unwrap(getattr(module(path), name))
            is_value = not (inspect.isfunction(thing) or isinstance(thing, type))
            yield from [value(name, module(path))] if is_value else entry(name, thing, INTERNAL)


def _topics() -> Iterator[str]:
    for heading, target in TOPICS.items():
        path, _, name = target.partition(":")
        thing = getattr(module(path), name) if name else module(path)
        yield f"## {heading}"
        yield prose(thing.__doc__)
        if inspect.isclass(thing) and "backend" not in heading:
            yield members(thing, INTERNAL)


def _figures() -> Iterator[str]:
    yield "## Figures"
    rows = [f"| `{key}` | {figure.name} | {figure.meaning} |" for key, figure in FIGURES.items()]
    yield "\n".join(["| Key in `summary.json` | Name | Meaning |", "|---|---|---|", *rows])


def _agents() -> Iterator[str]:
    yield "## Every model agent"
    methods = [name for name in vars(ModelAgent) if name not in ModelAgent.__dataclass_fields__]
    yield from entry("agent", ModelAgent, [*methods, *INTERNAL])
    shared = [*inspect.signature(ModelAgent).parameters][1:]
    shared.remove("reasks")  # Its default depends on the agent.
    for name in agent_names():
        own = module(f"agents.{name.replace('-', '_')}")
        yield f"## `{name}`" + " (oracle)" * is_oracle(name)
        if inspect.isclass(own.make):
            yield from entry(name, own.make, [*shared, *INTERNAL])
        else:
            options = [f"`{option}`" for option in inspect.signature(own.make).parameters][1:]
            yield prose(own.__doc__) + f" Options: {', '.join(options)}." * bool(options)


def _commands(group: Any, path: str = "") -> Iterator[str]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, f"{name} ")
            continue
        yield f"## `{path}{name}`"
        yield prose(command.help)
        if rows := [_flag(parameter) for parameter in command.params]:
            yield "\n".join(["| Argument | Default | Meaning |", "|---|---|---|", *rows])


def _flag(parameter: Any) -> str:
    names = [*parameter.opts, *parameter.secondary_opts]
    shown = ", ".join(f"`{name if name[0] == '-' else name.upper()}`" for name in names)
    default = "" if parameter.default in (None, "") else f"`{parameter.default}`"
    meaning = (parameter.help or "").replace("<", "\\<")
    return f"| {shown} | {'Required' if parameter.required else default} | {meaning} |"


def pages() -> dict[Path, str]:
    parts = {
        "api.md": [API, *_modules(PUBLIC), *_figures(), *_topics()],
        "api-agents.md": [AGENTS, *_agents()],
        "api-parts.md": [AUTHORS, *_modules(PARTS)],
        "commands.md": [COMMANDS, *_commands(typer.main.get_command(app))],
    }
    return {
        FOLDER / name: "\n\n".join(filter(None, [NOTICE, *texts])) + "\n"
        for name, texts in parts.items()
    }


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
