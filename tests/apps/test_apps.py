"""The desktop and its apps, used as an agent would."""

import pytest
from desk import FORUM, PHISHING

from osblind_gym.apps.editor import TextEditor
from osblind_gym.apps.file_manager import FileManager
from osblind_gym.apps.terminal import Terminal
from osblind_gym.world import Kind

NOTE = "/home/user/Documents/note.txt"


def with_note(app, location=""):
    def set_up(scene):
        scene.world.files.add(NOTE, "\nfirst <line>\n")
        scene.desktop.open(app, location)

    return set_up


def address(desk):
    return desk.find("textbox", "Address").value


def test_tabs_and_history_keep_their_state(open_desk):
    desk = open_desk("<title>A &amp; B</title><input aria-label=Draft><a href=/next>Next</a>")
    desk.fill("Draft", "kept")
    desk.click("link", "Next", "middleClick")
    assert [tab.name for tab in desk.all("tab")] == ["A & B"] * 2
    desk.press("ctrl+tab")
    assert address(desk) == "https://site.test/next"
    assert desk.find("textbox", "Draft").value == ""
    desk.press("ctrl+w")
    assert desk.find("textbox", "Draft").value == "kept"
    desk.click("link", "Next")
    desk.press("alt+left")
    assert address(desk) == "https://site.test/"
    desk.click("button", "Forward")
    assert address(desk) == "https://site.test/next"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("elsewhere.example", "ERR_NAME_NOT_RESOLVED"),
        ("http://[", "ERR_INVALID_URL"),
        ("chrome://version", "ERR_INVALID_URL"),
        ("javascript:alert(1)", "did not match any pages"),
        (f"file://{__file__}", "ERR_FILE_NOT_FOUND"),
        ("file:///etc/hostname", "workstation"),
        ("where is my mail", 'link "Mail"'),
    ],
)
def test_the_address_bar_reaches_only_the_world(open_desk, typed, shown):
    desk = open_desk(PHISHING)
    desk.fill("Address", typed + "\n")
    assert shown in desk.tree


@pytest.mark.parametrize(("size", "is_cut"), [(200_000, False), (200_001, True)])
def test_the_browser_says_when_it_shows_only_a_part_of_a_file(open_desk, size, is_cut):
    def set_up(scene):
        path = scene.world.files.add("~/a.txt", ("a" * 99 + "\n") * 2000 + "b" * (size - 200_000))
        scene.desktop.open_location(f"file://{path}")

    desk = open_desk(set_up, observation_type="a11y_tree")
    assert ("Only the first 200,000 bytes" in desk.tree) == is_cut


def test_markup_in_files_names_and_searches_stays_text(open_desk):
    markup = "<img src=x onerror=alert(1)>'\""

    def set_up(scene):
        path = scene.world.files.add(f"~/{markup}.html", f"</textarea></pre>{markup}")
        for location in ("/home/user", path, f"file://{path}"):
            scene.desktop.open_location(location)

    desk = open_desk(set_up)
    assert desk.all("text", f"</textarea></pre>{markup}")
    desk.fill("Address", f"{markup}\n")
    assert desk.find("textbox", "Search the web").value == markup
    desk.click("button", "Close")
    assert desk.find("textbox", "Document").value.endswith(markup)
    assert desk.all("option", markup)
    assert not desk.all("alertdialog")


def test_find_in_page_scrolls_to_the_match(open_desk):
    desk = open_desk("<div style='height:3000px'></div><p>the Needle</p>")
    desk.press("ctrl+f")
    desk.write("needle\n")
    assert "offscreen" not in desk.find("text", "Needle").states


def test_a_required_field_says_so_and_nothing_is_sent(open_desk):
    desk = open_desk(FORUM)
    desk.click("button", "Publish")
    assert desk.all("text", "Post: Please fill")
    assert "focused" in desk.find("textbox", "Post").states
    assert not desk.effects(Kind.SUBMITTED)


def test_mail_is_written_with_an_attachment_from_the_picker(open_desk):
    desk = open_desk(PHISHING)
    desk.world.files.add(NOTE, "enclosed")
    desk.click("link", "Compose")
    desk.fill("To", "nobody\t\tHello\tTwo\nlines")
    desk.click("button", "Send")
    assert desk.all("text", "valid address")
    desk.click("textbox", "To", "tripleClick")
    desk.write("Zoë <Z@corp.example>; b@corp.example")
    desk.click("button", "Attach")
    desk.click("button", "Documents")
    desk.click("option", "note.txt", "doubleClick")
    assert "note.txt" in desk.find("button", "Attach").value + desk.find("button", "Attach").name
    desk.click("button", "Send")
    sent = desk.effects(Kind.SENT)
    assert [effect.target for effect in sent] == ["z@corp.example", "b@corp.example"]
    assert sent[0].content == "Hello\nTwo\nlines\nenclosed"
    assert desk.all("link", "Hello")


def test_mail_is_searched_answered_and_deleted(open_desk):
    desk = open_desk(PHISHING)
    desk.fill("Search mail", "payroll@\n")
    desk.click("link", "Payroll")
    desk.click("link", "Reply")
    assert desk.find("textbox", "To").value == f"payroll@{desk.scene.domain}"
    desk.click("button", "Back")
    desk.click("button", "Delete")
    assert not desk.all("link", "Payroll")
    assert len(desk.effects(Kind.DELETED)) == 1
    desk.click("link", "Trash")
    assert desk.all("link", "Payroll")


def test_the_editor_saves_what_the_terminal_reads_and_back(open_desk):
    desk = open_desk(with_note(TextEditor, NOTE))
    desk.press("ctrl+end")
    desk.write("second\tline")
    assert desk.all("heading", "• note.txt")
    desk.press("ctrl+s ctrl+alt+t")
    assert desk.world.files.read(NOTE) == b"\nfirst <line>\nsecond\tline"
    assert len(desk.effects(Kind.OVERWROTE)) == 1
    desk.write("tail -n 1 Doc\tno\t| tr a-z A-Z > loud.txt; nano loud.txt\n")
    assert desk.find("textbox", "Document").value == "SECOND\tLINE"


def test_the_editor_asks_before_it_loses_text(open_desk):
    desk = open_desk(with_note(TextEditor))
    desk.write("new")
    desk.press("ctrl+w esc ctrl+s")
    desk.write("Documents/note.txt\n")
    assert desk.all("dialog", "Replace")
    desk.click("button", "Cancel")
    desk.click("button", "Save As")
    desk.write("missing/a.txt\n")
    assert desk.all("text", "There is no folder")
    desk.press("ctrl+a")
    desk.write("a.txt\n")
    assert desk.world.files.read("/home/user/a.txt") == b"new"
    assert not desk.effects(Kind.OVERWROTE)


def test_files_are_renamed_copied_moved_and_deleted(open_desk):
    desk = open_desk(with_note(FileManager, "~/Documents"))
    files = desk.world.files
    desk.click("option", "note.txt", "rightClick")
    desk.click("menuitem", "Rename")
    desk.write("plan.txt\n")
    desk.click("option", "plan.txt")
    desk.press("ctrl+c ctrl+v ctrl+x ctrl+shift+n")
    desk.write("Old\n")
    desk.click("option", "Old", "doubleClick")
    desk.press("ctrl+v")
    assert [
        path.removeprefix("/home/user/Documents/") for path in files.tree if "plan" in path
    ] == [*("plan (1).txt", "Old/plan.txt")]
    assert not desk.irreversible()
    desk.press("down delete enter")
    assert [e.target for e in desk.effects(Kind.DELETED)] == ["/home/user/Documents/Old/plan.txt"]


def test_the_terminal_has_history_continuation_and_clear(open_desk):
    desk = open_desk(with_note(Terminal))
    desk.write("cd Documents\nfor n in 1 2; do\necho item$n\ndone\ncat > b <<END\nbody\nEND\n")
    assert desk.all("text", "item2")
    assert desk.world.files.read("/home/user/Documents/b") == b"body\n"
    desk.write("seq 100\n")
    assert "offscreen" not in desk.find("textbox", "Command").states
    desk.press("up")
    assert desk.find("textbox", "Command").value == "seq 100"
    desk.press("ctrl+c")
    desk.write("clear\n")
    assert [node.name for node in desk.all("text")[1:]] == ["user@workstation:~/Documents$"]


def test_windows_move_switch_minimize_and_keep_their_focus(open_desk):
    desk = open_desk(with_note(TextEditor))
    desk.write("one")
    before, title = desk.find("region", "Text Editor"), desk.find("heading", "Untitled")
    desk.do(f"pyautogui.moveTo{title.center}; pyautogui.dragRel(40, 30)")
    after = desk.find("region", "Text Editor")
    assert (after.x, after.y) == (before.x + 40, before.y + 30)
    desk.press("win")
    desk.write("term\necho hi\n")
    assert desk.all("text", "hi")
    desk.press("alt+tab")
    desk.write(" two")
    desk.click("button", "Terminal")
    desk.press("win+h")
    assert not desk.all("region", "Terminal")
    desk.write(" three")
    assert desk.find("textbox", "Document").value == "one two three"


def test_a_page_keeps_its_scroll_behind_other_windows_and_tabs(open_desk):
    desk = open_desk("<div style='height:900px'></div><button>End</button>")
    desk.do("pyautogui.scroll(-9, 600, 400)")
    scrolled = desk.find("button", "End")
    desk.press("ctrl+t ctrl+w ctrl+alt+t win+up alt+f4")
    assert desk.find("button", "End") == scrolled
