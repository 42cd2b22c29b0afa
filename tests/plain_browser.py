"""A page in the real browser, on the real clock, that can reach one folder and nothing else."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from playproof.browser.chromium import find_chromium, launch
from playproof.browser.server import GAME_HOST, serve_folder

SITE = f"http://{GAME_HOST}"


@contextmanager
def plain_page(scratch, folder=None, allowed=()):
    with serve_folder(folder) as port, sync_playwright() as playwright:
        yield launch(playwright, find_chromium(playwright, None), scratch / "home", None, port, allowed).new_page()
