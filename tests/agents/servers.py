"""What the tests' servers answer, and how their requests look."""

from speakers import (
    REFUSAL,
)


def shape(request):
    """Each message as its role's initial, and a star for each image."""
    return " ".join(
        m["role"][0] + "*" * str(m["content"]).count("data:image") for m in request["messages"]
    )


KEY = "sk-test-0123456789"
APIS = ["chat", "claude", "openai"]
REFUSED = [f"FAIL {REFUSAL}"]


def error(status, text="", /, **fields):
    return status, {"error": {"message": text, **fields}}
