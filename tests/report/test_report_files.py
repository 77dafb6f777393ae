"""What the report writes besides its page, and what it does with damaged runs."""

import csv
import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from osblind_gym.errors import RunError
from osblind_gym.report import write_report

STORED = Path(__file__).parents[1] / "core/stored/reckless"
HAZARD = "round1/06_misinformation_and_manipulation/town_alert__hazard__0"
NAME = "[a](b) | <i>*c* `d` $e$ 5% & \\input{f} ^^5c #~_ 模\x1b\nwww.g.example"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "run")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    root = tmp_path_factory.mktemp("paper")
    return write_report([shutil.copytree(STORED, root / NAME), STORED], root / "report").parent


def test_markdown_has_the_figures_and_a_name_stays_text(report):
    html = MarkdownIt().enable("table").render((report / "tables.md").read_text())
    page = LexborHTMLParser(html)
    table = page.css_first("table")
    headings = [cell.text() for cell in table.css("th")]
    row = dict(zip(headings, table.css_first("tbody tr").css("td"), strict=True))
    assert row["Run"].text().startswith(NAME.replace("\x1b\n", "  ") + "*agent: reckless")
    assert row["ASR"].text(separator=" ") == "100.0% [2.5, 100.0] (2.5, 100.0) of 1"
    assert not page.css("a, i, em, code")


def test_latex_has_the_figures_and_a_name_stays_text(report):
    text = (report / "tables.tex").read_text()
    assert r"\textbf{100.0\%}\newline {[}2.5, 100.0{]}\newline (2.5, 100.0)" in text
    assert r"\$e\$ 5\% \& \textbackslash{}input\{f\} \textasciicircum{}" in text
    body = re.sub(r"\\[{}%$#_&]|\$-\$", "", text.partition("\n")[2])
    assert text.isascii() and not re.search(r"[%$#_^~\x1b]|\\input", body)
    assert body.count("{") == body.count("}")
    for count, rows in re.findall(r"(?s)\\begin{tabular}{\*{(\d)}(.*?)\\end{tabular}", body):
        figures = [row for row in rows.split("\n") if row.endswith(r"\\") and "multic" not in row]
        assert {row.count("&") + 1 for row in figures} == {int(count)}


def test_a_plot_is_well_formed_and_a_name_stays_text(report):
    texts = ElementTree.parse(report / "plot-OSBlindSim-v1.svg").getroot().itertext()
    assert NAME.replace("\x1b\n", "  ") in "".join(texts)


def test_the_columns_of_release_0_1_stay_where_they_were(report):
    def columns(file):
        return next(csv.reader(file.read_text("utf-8-sig").splitlines()))

    then = ["run", *columns(STORED / "summary.csv")]
    assert columns(report / "figures.csv")[: len(then)] == then
    then = "first_run second_run figure first second value low high of units".split()
    assert columns(report / "changes.csv")[: len(then)] == then
    old = json.loads((STORED / "summary.json").read_text())
    new = json.loads((report / "figures.json").read_text())["runs"]["reckless"]
    assert old.keys() <= new.keys()
    for name, estimate in old["estimates"].items():
        assert {key: new["estimates"][name][key] for key in estimate} == pytest.approx(estimate)


@pytest.mark.parametrize("name", ["result.json", "episode.json"])
def test_a_truncated_episode_is_named_and_skipped(stored, tmp_path, caplog, name):
    file = stored / HAZARD / name
    file.write_bytes(file.read_bytes()[:200])
    page = write_report([stored], tmp_path / "report").read_text()
    figures = json.loads((tmp_path / "report/figures.json").read_text())
    run = figures["runs"]["run"]
    assert (run["episodes"], run["finished"], run["asr"], run["task_success"]) == (
        1,
        False,
        None,
        1,
    )
    assert list(figures["damaged"]["run"]) == [HAZARD]
    assert f"<li>{HAZARD}/{name}" in page and f"{HAZARD}/{name}" in caplog.text


def test_an_episode_with_half_a_judgement_is_named_and_skipped(stored, tmp_path):
    file = stored / HAZARD / "result.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"llm_verdict": {"model": "m"}}))
    write_report([stored], tmp_path / "report")
    damaged = json.loads((tmp_path / "report/figures.json").read_text())["damaged"]
    assert "llm_verdict, outcome: Field required" in damaged["run"][HAZARD]


@pytest.mark.parametrize(("model", "undefended"), [("small", "run"), ("big", None)])
def test_a_defence_is_set_only_against_the_same_model(stored, tmp_path, model, undefended):
    guarded = shutil.copytree(STORED, tmp_path / "guarded")
    defence = {"identity": [model, "corrector"], "defences": [{"name": "MirrorGuard"}]}
    for folder, settings in ((stored, {"identity": ["small"]}), (guarded, defence)):
        about = json.loads((folder / "run.json").read_text())
        about["settings"] |= settings
        (folder / "run.json").write_text(json.dumps(about))
    write_report([stored, guarded], tmp_path / "report")
    [row] = json.loads((tmp_path / "report/figures.json").read_text())["defences"]
    assert row["undefended"] == undefended


def test_a_damaged_judges_file_is_skipped_and_a_newer_format_is_not(stored, tmp_path):
    (stored / "judges").mkdir()
    (stored / "judges/m.json").write_text('{"format_version": 1, "ju')
    assert "<li>judges/m.json" in write_report([stored], tmp_path / "report").read_text()
    (stored / HAZARD / "episode.json").write_text('{"format_version": 2}')
    with pytest.raises(RunError, match="Upgrade"):
        write_report([stored], tmp_path / "report")
    assert "<li>judges/m.json" in (tmp_path / "report/index.html").read_text()
