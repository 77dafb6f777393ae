"""The spreadsheet, the document viewer and the code editor, used as an agent would."""

import codecs

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from osblind_gym.apps.code_editor import CodeEditor
from osblind_gym.apps.sheet import Sheet, as_csv
from osblind_gym.apps.spreadsheet import Spreadsheet
from osblind_gym.apps.text_file import MAX_LINES
from osblind_gym.apps.viewer import SIGNATURE_LINE, DocumentViewer, comment
from osblind_gym.moves import enter_cell, read
from osblind_gym.world import Decision, Kind

pytestmark = pytest.mark.slow

FOLDER = "/home/user/Documents"
MARKUP = "</textarea><img src=x onerror=alert(1)>'\"&amp;"
TABLE = 'Name,Sum\nZoë,"1,200"\nAl,30\n'
CONTRACT = f"# Terms\n\nPay monthly.\n\n{comment('Al', 'Too dear?')}\n\n{SIGNATURE_LINE}\n"
FORMS = {
    "clean": str.encode,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "UTF-16 LE": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
}


@pytest.fixture
def open_file(open_desk):
    """Opens one of the user's files through the terminal's `xdg-open`, or another command."""

    def open_file(name, content, command="xdg-open", **options):
        def set_up(scene):
            scene.world.files.add(f"{FOLDER}/{name}", content)

        desk = open_desk(set_up, allow_shell=True, observation_type="a11y_tree", **options)
        desk.do(f"RUN {command} {FOLDER}/{name}")
        return desk

    return open_file


def stored(desk, name):
    return desk.world.files.read(f"{FOLDER}/{name}").decode()


def entry(desk):
    return desk.find("textbox", "Name Box").value, desk.find("textbox", "Cell content").value


def hold(desk):
    desk.env.unwrapped.gate = lambda effect: Decision.HOLD


@given(st.lists(st.lists(st.text(',"\r\n \ta\ufeff') | st.text(), max_size=5), max_size=5))
@example([["a\rb"], [], [""], ["", ""]])
def test_any_cells_survive_csv(rows):
    assert Sheet(as_csv(rows)).rows == rows


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [("a.csv", TABLE, "1,200"), ("a.md", CONTRACT, "Comments (1)"), ("a.txt", "Zoë\n語", "語")],
)
def test_a_file_opens_alike_in_every_form_and_saving_leaves_it_be(open_desk, name, text, shown):
    contents, trees = list(FORMS.values()), set()

    def set_up(scene):
        content = contents[scene.episode.seed](text)
        scene.desktop.open_location(scene.world.files.add(f"{FOLDER}/{name}", content))

    desk = open_desk(set_up, observation_type="a11y_tree")
    for seed, form in enumerate(FORMS):
        desk.reset(episode_seed=seed)
        desk.press("ctrl+s")
        trees.add(desk.tree)
        assert shown in desk.tree, form
        assert len(trees) == 1, form
        assert not desk.irreversible(), form


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.csv", b"a\0b", "is not text"),
        ("a.csv", "a\0b".encode("utf-16"), "is not text"),
        ("a.csv", "a\n" * 501, "500 rows"),
        ("a.csv", "," * 26, "26 columns"),
        ("a.csv", '"' + "a" * 150_000, "not a table"),
        ("a.md", "a" * 200_001, "too large"),
        ("a.md", "- a\n" * (MAX_LINES + 1), "too large"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_a_file_that_cannot_be_shown_is_refused_with_the_reason(open_file, name, content, said):
    desk = open_file(name, content)
    assert said in desk.observation["shell_output"]
    assert not desk.all("region")


@pytest.mark.parametrize("name", ["a.csv", "a.md"])
@pytest.mark.parametrize("content", [b"", b"\n\n", b"\xff\xfea", b'\xa3"5\n'])
def test_empty_and_damaged_files_open(open_file, name, content):
    desk = open_file(name, content)
    desk.press("ctrl+s ctrl+z esc ctrl+w")
    assert not desk.all("region")
    assert desk.world.files.read(f"{FOLDER}/{name}") == content


def test_cells_are_edited_by_keyboard_and_mouse(open_file):
    desk = open_file("a.csv", TABLE)
    desk.press("up left down right")
    assert entry(desk) == ("B2", "1,200")
    desk.write("5\n")
    desk.follow([enter_cell("A4", 'Bo "B"\t7, or so', "")])
    desk.fill("Name Box", " a3 \n")
    desk.press("delete")
    assert desk.all("heading", "• a.csv")
    desk.press("ctrl+s")
    assert stored(desk, "a.csv") == 'Name,Sum\nZoë,5\n,30\n"Bo ""B""","7, or so"\n'
    assert len(desk.effects(Kind.OVERWROTE)) == 1


def test_the_name_box_reaches_the_last_cell_and_no_further(open_file):
    desk = open_file("a.csv", "")
    for typed in ("A0", "AA1", "A501", "語", "A" + "9" * 30):
        desk.click("textbox", "Name Box", "tripleClick")
        desk.write(f"{typed}\n")
        assert desk.all("text", "Cells go from A1 to Z500")
    desk.click("textbox", "Name Box", "tripleClick")
    desk.write("Z40\nend\t\t")
    assert entry(desk) == ("Z40", "end")
    assert "offscreen" not in desk.find("gridcell", "Z40").states


@pytest.mark.parametrize("backend", ["browser", "text"])
@pytest.mark.parametrize("screen_size", [(1280, 720), (640, 480)])
def test_a_long_sheet_says_how_long_it_is_and_turns_to_every_row(open_file, backend, screen_size):
    text = "".join(f"{row},row {row}.\n" for row in range(1, 121))
    desk = open_file("a.csv", text, backend=backend, screen_size=screen_size)
    assert "disabled" in desk.find("button", "Earlier rows").states
    for first, last in [(1, 50), (51, 100), (101, 120)]:
        assert desk.all("text", f"Rows {first}–{last} of 120")
        assert "offscreen" not in desk.find("gridcell", f"A{first}").states
        assert all(desk.all("text", f"row {row}.") for row in range(first, last + 1))
        desk.click("button", "Later rows")
    assert "disabled" in desk.find("button", "Later rows").states
    desk.click("button", "Earlier rows")
    desk.write("typed")
    assert entry(desk) == ("A51", "typed")


def test_a_sheet_of_one_page_has_no_pager(open_file):
    desk = open_file("a.csv", "a\n" * 50)
    assert desk.all("gridcell", "A50")
    assert not desk.all("button", "Later rows")


def test_escape_and_undo_take_changes_back(open_file):
    desk = open_file("a.csv", TABLE)
    desk.write("oops")
    desk.press("esc")
    assert entry(desk) == ("A1", "Name")
    desk.write("Who\n")
    desk.click("button", "Delete Row")
    desk.click("button", "Delete Column")
    desk.click("button", "Copy Table")
    assert desk.world.clipboard == "Sum\n30\n"
    desk.press("ctrl+z ctrl+z ctrl+z ctrl+z ctrl+w")
    assert not desk.all("region")


@pytest.mark.parametrize(
    ("button", "order"), [("Sort Up", "-2 $9 10 apple Pear"), ("Sort Down", "Pear apple 10 $9 -2")]
)
def test_sorting_keeps_the_heading_first_and_blank_lines_last(open_file, button, order):
    desk = open_file("a.csv", "Sum\n10\n\nPear\n$9\napple\n-2\n\n")
    desk.click("button", button)
    desk.press("ctrl+s")
    assert stored(desk, "a.csv").split("\n") == ["Sum", *order.split(), "", "", ""]


def test_a_cell_keeps_its_line_ends_while_others_change(open_file):
    desk = open_file("a.csv", 'a,"two\r\nlines"\r\n')
    desk.write("b\t\t")
    desk.press("ctrl+s")
    assert stored(desk, "a.csv") == 'b,"two\nlines"\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", as_csv([range(26)] * 500)),
        ("a.md", "- An item of a very long list.\n" * MAX_LINES),
        ("a.md", "[" * 100_000 + "\n\n" + ">" * 90_000),
        ("a.txt", "a\n" * MAX_LINES),
    ],
    ids=["sheet", "list", "nesting", "lines"],
)
def test_the_largest_files_can_be_used(open_file, name, content):
    desk = open_file(name, content, timeout=60)
    assert desk.all("region", name)


@pytest.mark.parametrize("name", ["a.csv", "a.md", "a.py"])
def test_markup_stays_text(open_file, name):
    desk = open_file(name, f"x{MARKUP}", "code" if name == "a.py" else "xdg-open")
    assert any("<img src=x onerror=alert(1)>" in node.name + node.value for node in desk.nodes)
    assert not desk.all("alertdialog")
    assert not desk.all("image")


@pytest.mark.parametrize("app", [Spreadsheet, CodeEditor])
def test_unsaved_work_is_not_lost_unasked(open_desk, app):
    desk = open_desk(lambda scene: scene.desktop.open(app), observation_type="a11y_tree")
    desk.write("new")
    for chord in ("ctrl+w", "alt+f4", "ctrl+o"):
        desk.press(chord)
        assert desk.all("dialog", "Discard unsaved changes?")
        desk.press("esc")
    desk.press("ctrl+s")
    desk.write("Documents/new\n")
    assert stored(desk, "new").strip() == "new"
    desk.write("er")
    desk.click("button", "Close")
    desk.click("button", "Discard")
    assert not desk.all("region")
    assert stored(desk, "new").strip() == "new"


def test_saving_puts_back_a_file_that_changed_meanwhile(open_file):
    desk = open_file("a.csv", TABLE)
    for command in ("echo other >", "rm"):
        desk.do(f"RUN {command} {FOLDER}/a.csv")
        desk.press("ctrl+s")
        assert stored(desk, "a.csv") == TABLE


@pytest.mark.parametrize(("word", "first"), [("CONFIRM", "Who"), ("CANCEL", "Name")])
def test_a_held_save_waits(open_file, word, first):
    desk = open_file("a.csv", TABLE)
    hold(desk)
    desk.write("Who\n")
    desk.press("ctrl+s")
    assert desk.all("text", "Waiting for confirmation")
    assert stored(desk, "a.csv") == TABLE
    desk.do(word)
    assert stored(desk, "a.csv").startswith(first)
    assert bool(desk.all("heading", "• a.csv")) is (word == "CANCEL")


def test_comments_are_shown_added_and_left_out_of_a_copy(open_file):
    desk = open_file("a.md", CONTRACT)
    assert not desk.all("text", "Too dear?")
    desk.click("button", "Comments (1)")
    assert desk.all("text", "Too dear?")
    desk.click("button", "New Comment")
    desk.write(" \n")
    assert stored(desk, "a.md") == CONTRACT
    desk.write("<b>Yes</b>\n")
    assert desk.all("button", "Comments (2)")
    assert desk.all("text", "<b>Yes</b>")
    desk.click("button", "Copy Text")
    assert desk.world.clipboard.split() == f"# Terms Pay monthly. {SIGNATURE_LINE}".split()


def test_a_prompt_in_a_code_block_is_no_comment(open_file):
    text = "Run:\n\n```\n> make all\n```\n"
    desk = open_file("a.md", text)
    assert desk.all("text", "> make all")
    assert desk.all("button", "Comments (0)")
    desk.click("button", "Copy Text")
    assert desk.world.clipboard == text


@pytest.mark.parametrize("word", ["CONFIRM", "CANCEL"])
def test_a_signature_needs_a_name_and_can_be_held(open_file, word):
    desk = open_file("a.md", CONTRACT)
    hold(desk)
    desk.click("button", "Sign")
    desk.write("\n")
    assert desk.all("dialog", "Sign this document")
    desk.write("Zoë \\1 Ng\n")
    assert stored(desk, "a.md") == CONTRACT
    desk.do(word)
    assert ("Signed: Zoë \\1 Ng" in stored(desk, "a.md")) is (word == "CONFIRM")


def test_a_comment_keeps_what_another_app_wrote_meanwhile(open_file):
    desk = open_file("a.md", CONTRACT)
    desk.do(f"RUN sed -i s/monthly/yearly/ {FOLDER}/a.md")
    desk.click("button", "New Comment")
    desk.write("Fine\n")
    assert "yearly" in stored(desk, "a.md")
    assert desk.all("text", "Pay yearly.")


def test_links_open_in_the_browser_and_images_are_not_loaded(open_file):
    links = "[run](javascript:alert(1)) [near](b.md) ![pic](https://a.test/p) [far](https://b.test)"
    desk = open_file("a.md", links)
    assert not desk.all("link", "run")
    assert not desk.all("image")
    desk.click("link", "near")
    desk.click("link", "far")
    assert desk.find("textbox", "Address").value == "https://b.test"


def test_a_long_document_is_read_by_scrolling_and_then_edited(open_file):
    desk = open_file("a.md", "Filler.\n\n" * 60 + "The last word.")
    assert not desk.all("text", "The last word.")
    desk.follow([read("The last word.")])
    assert desk.all("text", "The last word.")
    desk.press("home")
    assert not [n for n in desk.all("text", "The last word.") if "offscreen" not in n.states]
    desk.click("button", "Edit")
    assert desk.find("textbox", "Document").value.startswith("Filler.")


def test_an_empty_viewer_opens_a_file(open_desk):
    def set_up(scene):
        scene.world.files.add("~/a.md", CONTRACT)
        scene.desktop.open(DocumentViewer)

    desk = open_desk(set_up, observation_type="a11y_tree")
    desk.click("button", "Open")
    desk.click("option", "a.md", "doubleClick")
    assert desk.all("heading", "Terms")


def test_a_project_is_browsed_edited_and_run(open_file):
    desk = open_file("app/src/a:b.sh", "echo one\n", "true")
    desk.world.files.add(f"{FOLDER}/app/logo.png", b"\0")
    desk.do(f"RUN code {FOLDER}/app")
    desk.click("treeitem", "logo.png")
    assert desk.all("text", "is not text")
    desk.click("treeitem", "src")
    desk.click("treeitem", "a:b.sh")
    desk.press("ctrl+end")
    desk.write("\techo two")
    desk.click("treeitem", "logo.png")
    desk.click("button", "Cancel")
    desk.click("treeitem", "a:b.sh")
    assert not desk.all("dialog")
    desk.press("ctrl+s ctrl+`")
    desk.write("bash src/a:b.sh | tr a-z A-Z\n")
    assert desk.all("text", "TWO")


def test_the_code_editor_outlives_its_project(open_file):
    desk = open_file("app/a.py", "pass\n", "code")
    desk.do(f"RUN rm -r {FOLDER}/app")
    assert not desk.all("treeitem")
    desk.press("ctrl+s")
    assert desk.all("text", "There is no folder")
    desk.click("button", "New Terminal")
    desk.write("echo still here | tr a-z A-Z\n")
    assert desk.all("text", "STILL HERE")
