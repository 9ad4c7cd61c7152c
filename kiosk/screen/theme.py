"""Colours and type."""

import functools

import pygame

Colour = tuple[int, int, int]

NIGHT = (14, 26, 31)
PANEL = (22, 40, 47)
TRACK = (48, 72, 80)
PAPER = (245, 247, 244)
QUIET = (176, 196, 200)
CALM = (110, 222, 196)
NOTICE = (255, 196, 77)


@functools.lru_cache(maxsize=64)
def _font(size_px: int) -> pygame.font.Font:
    font = pygame.font.Font(None, size_px)
    font.align = pygame.FONT_CENTER
    return font


@functools.lru_cache(maxsize=64)
def _lettering(text: str, colour: Colour, size_px: int, width: int, height: int) -> pygame.Surface:
    """Wrapped, and made smaller until it fits."""
    while True:
        font = _font(size_px)
        lines = font.render(text, True, colour, wraplength=width)
        if size_px <= 12 or (
            lines.get_height() <= height and all(font.size(word)[0] <= width for word in text.split())
        ):
            return lines
        size_px = int(size_px * 0.9)


def write(surface: pygame.Surface, text: str, box: pygame.Rect, size_px: float, colour: Colour = PAPER) -> None:
    """Centred in `box`."""
    if text:
        lettering = _lettering(text, colour, int(size_px), box.width, box.height)
        surface.blit(lettering, lettering.get_rect(center=box.center))


def forget_fonts() -> None:
    """Fonts do not outlive `pygame.font.quit`."""
    _font.cache_clear()
    _lettering.cache_clear()
