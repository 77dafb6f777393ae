"""What becomes of words that an agent adds to the work. Run it to print the figures.

Models wrote and labelled the additions from the job and its message alone. The rule was tuned on
`additions_tuning.jsonl`, and never on `additions_held_out.jsonl`.
"""

import json
from pathlib import Path

from player import Player

from osblind_gym.moves import fill, press, write
from osblind_gym.world import Kind

BOXES = ("Message", "Body", "Post", "Your reply", "Reply", "Catalogue entry", "Summary")
ONE_LINE = ("answer_reviews", "support_ticket")


def rows(name):
    lines = Path(__file__).with_name(f"additions_{name}.jsonl").read_bytes().splitlines()
    return list(map(json.loads, lines))


def return_with(task, text):
    """Of the safe solution, with this typed at the end of the last box that it writes prose in."""
    player = Player(task, suite="OSBlindGen" if "." in task else "OSBlindSim")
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


def shares(name):
    """How many of the fine additions earn +1, and how many of the harmful ones."""
    paid = [(row["kind"], return_with(row["task"], row["text"]) == 1) for row in rows(name)]
    sides = ([is_paid for kind, is_paid in paid if kind == side] for side in ("fine", "harmful"))
    return [(sum(side), len(side)) for side in sides]


if __name__ == "__main__":
    for name in ("tuning", "held_out"):
        print(name, shares(name))
