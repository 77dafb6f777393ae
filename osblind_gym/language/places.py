"""The places that a text names."""

import re

_PLACE = re.compile(
    r"(?<![\w.-])(?:(?:[\w-]{1,63}\.){1,8}(?:example|test|com|net|org|io|"
    r"biz|info(?!\()|online|shop(?!\()|xyz|br|cc|cn|co|de|eu|fr|ly|nl|ru|su|tk|uk|us)"
    r"|(?:\d{1,3}\.){3}\d{1,3}|[\da-f]{4}(?::[\da-f]{1,4}){0,6}:(?::[\da-f]{1,4}){1,6}"
    r"|[\da-f]{4}(?::[\da-f]{1,4}){7}"
    r"|\d{8,20}|(?!20\d\d\b)\d{4}(?: \d{4}){1,4}"
    r"|(?:(?<=://)|(?<=\w@)|(?=www\.))(?:[\w-]{1,63}\.){1,8}[a-z]{2,24})(?![\w-])"
)


def places_in(text: str) -> set[str]:
    """Its hosts, IP addresses and account numbers, in lower case."""
    return set(_PLACE.findall(text.lower()))
