"""Opens and closes the window."""

import contextlib
import os
from collections.abc import Iterator

import pygame

from kiosk.screen.theme import forget_fonts
from kiosk.system.native_log import native_log_muted

_WINDOW_PX = (1280, 720)


def has_display() -> bool:
    """Whether there is a display to open a window on.

    Without one, SDL quietly picks a driver that shows nothing. That counts only when SDL_VIDEODRIVER asks for it.
    """
    try:
        with native_log_muted():
            pygame.display.init()
    except pygame.error:
        return False
    return "SDL_VIDEODRIVER" in os.environ or pygame.display.get_driver() not in ("offscreen", "dummy")


@contextlib.contextmanager
def open_window(full_screen: bool) -> Iterator[None]:
    pygame.display.init()
    pygame.font.init()
    if pygame.display.get_driver() == "x11":  # every frame is drawn on the CPU, and OpenGL would only add 100 MB
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    try:
        pygame.display.set_caption("Yoga Kiosk")
        pygame.display.set_mode(*(((0, 0), pygame.FULLSCREEN) if full_screen else (_WINDOW_PX, pygame.RESIZABLE)))
        pygame.mouse.set_visible(not full_screen)
        pygame.display.set_allow_screensaver(False)
        yield
    finally:
        forget_fonts()
        pygame.font.quit()
        pygame.display.quit()


def asks_to_quit(event: pygame.event.Event) -> bool:
    """Whether the event is Ctrl-Q or the window closing.

    Escape does not quit, since a presentation clicker sends it.
    """
    is_ctrl_q = event.type == pygame.KEYDOWN and event.key == pygame.K_q and bool(event.mod & pygame.KMOD_CTRL)
    return event.type == pygame.QUIT or is_ctrl_q
