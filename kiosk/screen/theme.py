"""Colours and type. Sizes are in pixels of a 1080p screen."""

import functools

import pygame
from font_roboto import font_files

Colour = tuple[int, int, int]

BACKGROUND = (12, 24, 29)
PANEL = (22, 40, 47)
CONTROL = (42, 66, 74)
TEXT = (245, 247, 244)
MUTED_TEXT = (184, 203, 207)
ACCENT = (110, 222, 196)
WARNING = (255, 196, 77)

# Capitals of 80 px, for whatever is read from the mat.
MAT_TEXT_SIZE = 114
# Text sizes for reading at arm's length.
HEADING = 76
LABEL = 44
SMALL = 34

LEADING = 1.12
LINE = MAT_TEXT_SIZE * LEADING + 2  # the height of a line of FAR text
MARGIN = 40  # around a page
GAP = 20  # between boxes
CORNER_RADIUS = 22  # the radius of a card's corners


@functools.lru_cache(maxsize=64)
def font(size_px: int, plain: bool = False) -> pygame.font.Font:
    return pygame.font.Font(font_files["Roboto" if plain else "RobotoMedium"], size_px)


@functools.lru_cache(maxsize=128)
def render_line(line: str, size_px: int, colour: Colour, plain: bool) -> pygame.Surface:
    return font(size_px, plain).render(line, True, colour)


@functools.lru_cache(maxsize=1024)
def wrapped(text: str, size_px: int, width_px: int, plain: bool = False) -> tuple[str, ...]:
    """Wrap `text` into lines of at most `width_px`. A word that is too long for a line is broken."""

    def fits(line: str) -> bool:
        return font(size_px, plain).size(line)[0] <= width_px

    lines: list[str] = []
    for word in text.split():
        if lines and fits(f"{lines[-1]} {word}"):
            lines[-1] += f" {word}"
            continue
        while len(word) > 1 and not fits(word):
            cut = next((count for count in range(len(word) - 1, 1, -1) if fits(word[:count])), 1)
            lines, word = [*lines, word[:cut]], word[cut:]
        lines.append(word)
    return tuple(lines)


@functools.lru_cache(maxsize=256)
def balanced(text: str, size_px: int, width_px: int, plain: bool = False) -> tuple[str, ...]:
    """Wrap `text` into as few lines as `wrapped` does, but of even length, so that no word is left alone."""
    lines = wrapped(text, size_px, width_px, plain)
    for share in range(60, 100, 5) if 1 < len(lines) < 5 else ():
        narrower = wrapped(text, size_px, width_px * share // 100, plain)
        if len(narrower) == len(lines) and " ".join(narrower) == " ".join(lines):
            return narrower
    return lines


def can_write(text: str) -> bool:
    """Whether the typeface has every character of `text`. It covers Latin, Greek and Cyrillic."""
    [missing] = font(SMALL).metrics("\ue9ff")  # a private-use character gives the missing-glyph box
    return all(glyph not in (None, missing) for glyph in font(SMALL).metrics(text))


def forget_fonts() -> None:
    """Clear the font caches, since fonts do not outlive `pygame.font.quit`."""
    for cache in (font, render_line, wrapped, balanced):
        cache.cache_clear()
