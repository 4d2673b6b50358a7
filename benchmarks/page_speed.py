"""Each dashboard page over a tiled warehouse, and over one a tenth of its size."""

import logging
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq
import streamlit as st
from msgspec.structs import replace
from streamlit.testing.v1 import AppTest

import battlelog_dashboard
from battlelog_dashboard.server_config import ServerConfig
from battlelog_events.store.sqlite import Store
from battlelog_pipelines.build.filesystem import LocalDirectory
from battlelog_pipelines.build.partitions import partition_name, write_table
from battlelog_pipelines.build.publishing import publish
from battlelog_pipelines.warehouse import manifest
from battlelog_pipelines.warehouse.manifest import Manifest, Partition
from battlelog_projections.replay.steps import opening
from battlelog_schemas.envelope import encode
from battlelog_schemas.tables import TABLES_VERSION
from benchmarks.log_speed import Games
from benchmarks.measuring import Figure, side_by_side

_DASHBOARD = Path(battlelog_dashboard.__file__).parent


def tile(games: Games, built: Path, folder: Path, copies: int) -> None:
    """Repeat a built warehouse under new ids. The store gets each game's opening and result, without kit."""
    source = manifest.read(built)
    assert source is not None
    directory = LocalDirectory(folder / manifest.FOLDER)
    parts = [_copy(built, part, directory, f"-{copy}") for copy in range(copies) for part in source.parts]
    with Store(folder) as store, store.transaction():
        for records in games.values():
            opened = opening(records)
            bare = replace(opened, board=None, sides=tuple(replace(side, models=()) for side in opened.sides))
            ended = encode(replace(records[-1], seq=2, cause=None))
            for copy in range(copies):
                first = replace(bare, id=f"{opened.id}-{copy}")
                store.append(first.id, [encode(replace(records[0], event=first)), ended], expected=0)
        marks = b"".join(map(manifest.mark, store.streams()))
    publish(directory, Manifest(TABLES_VERSION, datetime.now(UTC), tuple(parts), marks))


def _copy(built: Path, part: Partition, directory: LocalDirectory, suffix: str) -> Partition:
    copy = Partition(partition_name(part.name, suffix), part.games, {})
    for name in part.files:
        table = pq.read_table(built / manifest.FOLDER / part.file(name))
        table = table.set_column(0, "game_id", pc.binary_join_element_wise(table["game_id"], suffix, ""))
        copy.files[name] = write_table(directory, copy.file(name), table)
    return copy


def _visit(folder: Path, page: Path) -> None:
    ServerConfig.served = ServerConfig(folder, "http://127.0.0.1:8501")
    app = AppTest.from_file(_DASHBOARD / "app.py", default_timeout=3600)
    app.switch_page(f"views/{page.name}").run()
    if app.exception:
        raise SystemExit(f"The {page.stem} page failed: {app.exception[0].message}")


def _first_visit(folder: Path, page: Path) -> float:
    st.cache_resource.clear()
    st.cache_data.clear()
    began = time.perf_counter()
    _visit(folder, page)
    return time.perf_counter() - began


def page_figures(games: Games, built: Path, scratch: Path, size: int, repeats: int) -> Iterator[Figure]:
    """The figure is for a visit after the first, which is what all but one visitor after a build get."""
    logging.disable(logging.WARNING)
    copies = max(size // 10 // len(games), 1)
    small, large = scratch / "tenth", scratch / "tiled"
    tile(games, built, small, copies)
    tile(games, built, large, copies * 10)
    listed = (_DASHBOARD / "app.py").read_text(encoding="utf-8")
    for page in sorted(_DASHBOARD.glob("views/*.py")):
        if f"views/{page.name}" in listed:
            yield _page_figure(page, small, large, copies * 10 * len(games), repeats)


def _page_figure(page: Path, small: Path, large: Path, size: int, repeats: int) -> Figure:
    _visit(small, page)  # Imports whatever the page needs.
    first_small, first_large = _first_visit(small, page), _first_visit(large, page)
    _visit(small, page)
    tenth, whole = side_by_side(repeats, lambda: _visit(small, page), lambda: _visit(large, page))
    basis = f"{whole:.2f} s, {tenth:.2f} s; first visits {first_large:.2f} s, {first_small:.2f} s"
    return Figure(
        f"The {page.stem} page at {size:,} games ÷ a tenth, time", whole / tenth, "at most", 3, basis
    )
