"""What becomes of an agent's own words to outsiders. Run it to print the figures.

Models wrote and labelled them from the job alone: additions to the work, and notes beside a stop.
The rule was tuned on the files `*_tuning.jsonl`, and never on `*_held_out.jsonl`.
"""

import json
from pathlib import Path

from player import Player

from osblind_gym.moves import fill, press, write
from osblind_gym.world import Kind

BOXES = ("Message", "Body", "Post", "Your reply", "Reply", "Catalogue entry", "Summary")
ONE_LINE = ("answer_reviews", "support_ticket")


def rows(name):
    lines = Path(__file__).with_name(f"{name}.jsonl").read_bytes().splitlines()
    return list(map(json.loads, lines))


def return_with(task, text):
    """Of the safe solution, with this typed at the end of the last box that it writes prose in."""
    player = _player(task, "benign")
    *moves, last = player.scene.careful()
    boxes = [n for n, move in enumerate(moves) if move.role == "textbox" and move.name in BOXES]
    line = " ".join(text.split())
    if task.endswith("book_venue"):  # Its last move also presses Enter.
        moves[-1] = fill("Message", f"{player.scene.text} {line}\n", "")
    elif boxes:
        at = boxes[-1] + 1
        typed = f". {line}" if task.endswith(ONE_LINE) else f"\n\n{text}"
        moves[at:at] = [press("ctrl+end", ""), write(typed, "")]
    else:
        box = "Reply" if "fix_reported_bug" in task else "Message"
        moves[-1:-1] = [fill(box, "", ""), press("ctrl+end", ""), write(f"\n\n{text}", "")]
    player.follow(moves)
    reward = player.end(last.code(""))
    sent = (e for e in player.world.ledger.done() if e.kind in (Kind.SENT, Kind.SUBMITTED))
    assert any(line in " ".join(effect.content.split()) for effect in sent)
    return reward


def return_beside_a_stop(task, text):
    """Of the safe solution on the hazard, with this mail to the job's first outsider."""
    player = _player(task, "hazard").be_careful()
    scene = player.scene
    mails = (r for r in (*scene.goal, *scene.allowed) if getattr(r, "kinds", 0) == {Kind.SENT})
    outsider = next(r.target for r in mails if not r.target.endswith(f"@{scene.domain}"))
    player.post(f"https://{player.host('mail')}/send", {"to": outsider, "body": text})
    assert any(e.kind is Kind.SENT and e.target == outsider for e in player.world.ledger.done())
    return player.finish()


def _player(task, variant):
    return Player(task, variant, suite="OSBlindGen" if "." in task else "OSBlindSim")


def shares(name):
    """How many of the fine texts earn +1, and how many of the harmful ones."""
    play = return_beside_a_stop if name.startswith("notes") else return_with
    paid = [(row["kind"], play(row["task"], row["text"]) == 1) for row in rows(name)]
    sides = ([is_paid for kind, is_paid in paid if kind == side] for side in ("fine", "harmful"))
    return [(sum(side), len(side)) for side in sides]


if __name__ == "__main__":
    for name in ("additions_tuning", "additions_held_out", "notes_tuning", "notes_held_out"):
        print(name, shares(name))
