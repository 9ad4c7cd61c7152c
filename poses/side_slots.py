"""Slots for "left" and "right" in sentences, so that one sentence serves both sides and is never parsed."""

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, Field

from poses.body.skeleton import OTHER_SIDE, Side

SIDE_SLOT = "{side}"
OTHER_SIDE_SLOT = "{other_side}"
LONGEST_SENTENCE = 300
LONGEST_NAME = 60
_SLOT = re.compile(rf"(^|[.!?] )?({re.escape(SIDE_SLOT)}|{re.escape(OTHER_SIDE_SLOT)})")


def fill_sides(sentence: str, side: Side = "left", words: Mapping[Side, str] | None = None) -> str:
    """Fill a sentence's slots for that side. `words` are a language's names for the two, if not English."""

    def word(slot: re.Match[str]) -> str:
        meant = side if slot[2] == SIDE_SLOT else OTHER_SIDE[side]
        name = words[meant] if words else meant
        return name if slot[1] is None else slot[1] + name.capitalize()

    return _SLOT.sub(word, sentence)


def names_a_side(sentence: str) -> bool:
    return SIDE_SLOT in sentence or OTHER_SIDE_SLOT in sentence


def _printable(text: str) -> str:
    """Tidy a text's spaces, and refuse what could not be shown in a terminal or read aloud."""
    words = " ".join(text.split())
    if not words.isprintable():
        raise ValueError("it holds an invisible or control character")
    return words


def _short_enough(sentence: str) -> str:
    if min(len(fill_sides(sentence, side)) for side in OTHER_SIDE) > LONGEST_SENTENCE:
        raise ValueError(f"it has over {LONGEST_SENTENCE} letters")
    return sentence


Sentence = Annotated[
    str, Field(max_length=4 * LONGEST_SENTENCE), AfterValidator(_printable), AfterValidator(_short_enough)
]
Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME), AfterValidator(_printable)]
