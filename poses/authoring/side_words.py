"""Turns the "left" and "right" that an instructor types into slots, and back. It is done once, on saving."""

import re
from collections.abc import Callable
from typing import Any

from poses.body.skeleton import Side
from poses.side_slots import OTHER_SIDE_SLOT, SIDE_SLOT, fill_sides
from poses.template import SENTENCE_FIELDS

# English uses of the two words that name no side. Any other is taken for one, since a side left unswapped could hurt.
_NO_SIDE = re.compile(
    r"""\b(
    right[ -]angle\w*
    | (all|that['’]?s|that[ ]is|feels?|just|quite|get[ ]it)[ ]right(?![ ](hand|arm|foot|leg|knee|hip|side|shoulder))
    | (?<!the[ ])(?<!your[ ])(?<!turn[ ])(?<!lean[ ])(?<!twist[ ])(?<!look[ ])(?<!step[ ])(?<!bend[ ])(?<!roll[ ])
      right[ ](under\w*|over|above|below|beneath|beside|behind|next|between|away|through|by|here|there|now|against
        |in[ ]front|up[ ]to|down[ ]to|where|onto|into|on[ ]top)
    | the[ ]right[ ](amount|way|place|height|distance|pace|spot|length|width)
    | (breaths?|seconds?|time|room|space|one|is|are|be|have|has)[ ]left
      (?![ ](hand|arm|foot|leg|knee|hip|side|shoulder|of))
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)


def with_slots(typed: str, side: Side = "left") -> str:
    """Replace each side that `typed` names with a slot. It was written for `side`."""
    kept = [match.span() for match in _NO_SIDE.finditer(typed)]

    def slot(word: re.Match[str]) -> str:
        if any(start <= word.start() < end for start, end in kept):
            return word[0]
        return SIDE_SLOT if word[0].lower() == side else OTHER_SIDE_SLOT

    return re.sub(r"\b(left|right)\b", slot, typed, flags=re.IGNORECASE)


def pose_with_slots(pose: dict[str, Any]) -> dict[str, Any]:
    """Apply `with_slots` to every sentence of a dumped `Pose`."""
    return _map_sentences(pose, with_slots)


def pose_as_typed(pose: dict[str, Any]) -> dict[str, Any]:
    """Fill in every sentence of a dumped `Pose`, as it reads on the left side."""
    return _map_sentences(pose, fill_sides)


def _map_sentences(pose: dict[str, Any], convert: Callable[[str, Side], str]) -> dict[str, Any]:
    checks = [
        check | {"say": check.get("say") and convert(check["say"], check.get("limb", "left"))}
        for check in pose.get("checks", ())
    ]
    return pose | {name: convert(pose[name], "left") for name in SENTENCE_FIELDS if name in pose} | {"checks": checks}
