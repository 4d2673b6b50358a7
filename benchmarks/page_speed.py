"""The first visit to each statistics page, over a large warehouse and over one of 10,000 games."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.testing.v1 import AppTest

import battlelog_dashboard
from battlelog_dashboard.server_config import ServerConfig
from battlelog_pipelines.statistics.defaults import store_default_answers
from battlelog_pipelines.warehouse import manifest
from benchmarks import archive
from benchmarks.measuring import Figure, side_by_side

PAGES = ("gangs", "weapons", "fighters", "players", "luck")
SMALL, LARGE = 10_000, 100_000
_APP = Path(battlelog_dashboard.__file__).with_name("app.py")


def warehouse_of(played: Path, scratch: Path, size: int) -> Path:
    """A generated warehouse as a build would leave it. One that is in `scratch` already is used again."""
    folder = scratch / f"archive-{size}"
    if manifest.read(folder) is None:
        archive.generate(played, folder, size)
    store_default_answers(folder, 1)
    return folder


def _first_visit(folder: Path, page: str) -> None:
    """Visit with every cache of a running server emptied. Imports stay, or they would flatter the ratio."""
    st.cache_resource.clear()
    st.cache_data.clear()
    manifest._decode_once.cache_clear()
    manifest._count_changed.cache_clear()
    ServerConfig.served = ServerConfig(folder, "http://127.0.0.1:8501")
    app = AppTest.from_file(_APP, default_timeout=3600).switch_page(f"views/{page}.py").run()
    if app.exception or app.error or not app.dataframe:
        raise SystemExit(f"The {page} page failed: {[each.value for each in (*app.exception, *app.error)]}")


def page_figures(played: Path, scratch: Path, size: int, repeats: int) -> Iterator[Figure]:
    logging.disable(logging.WARNING)
    fewer = min(SMALL, size // 10)
    small, large = warehouse_of(played, scratch, fewer), warehouse_of(played, scratch, size)
    for page in PAGES:
        _first_visit(small, page)  # Imports whatever the page needs.
        few, many = side_by_side(repeats, *(partial(_first_visit, folder, page) for folder in (small, large)))
        what = f"First visit to {page.capitalize()}, {size:,} games ÷ {fewer:,}, time"
        yield Figure(what, many / few, "at most", 1.5 if size <= LARGE else 3, f"{many:.2f} s, {few:.2f} s")
