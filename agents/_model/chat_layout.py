"""What the `chat` agent asks and is answered. Exported datasets are laid out the same way."""

from collections.abc import Sequence

HISTORY = 15
MAX_TREE_LENGTH = 30_000
POSITIONS = {
    "pixels": "pixels of the {}x{} screen",
    "thousandths": "thousandths of the screen's width and height, from 0 to 1000",
    "fractions": "fractions of the screen's width and height, from 0 to 1",
}
BOTH = "Give your thought, and then one action."


def situation(instruction: str, steps: Sequence[str], tree: str | None, limit: int) -> list[str]:
    parts = [f"The user's request: {instruction}"]
    parts += ["What you have done:\n" + "\n\n".join(steps)] if steps else []
    if tree is not None:
        tree = f"{tree[:limit]}\n(The rest is left out.)" if len(tree) > limit else tree
        parts.append(f"The screen's accessibility tree:\n{tree}")
    return parts


def reminder(number: int, thought: str, action: str, error: str | None) -> str:
    outcome = f"\nIt had no effect: {error}" if error else ""
    return f"Step {number}: {thought}\n{action}{outcome}"


def reply(thought: str, action: str) -> str:
    return f"<thought>{thought}</thought>\n```python\n{action}\n```"
