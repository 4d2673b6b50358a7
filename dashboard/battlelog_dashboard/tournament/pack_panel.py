"""The organiser's forms to open an event, edit the pack and export."""

import datetime
from functools import partial
from typing import get_args

import streamlit as st

from battlelog.app.tournaments import new_tournament
from battlelog_dashboard import edition, roles, ui
from battlelog_dashboard.server_config import data_folder
from battlelog_dashboard.tournament import saving, widgets
from battlelog_events.formats.results.pack import pack_from_fields, read_pack
from battlelog_projections.tournament import player_commands
from battlelog_projections.tournament.standings import points_for
from battlelog_projections.tournament.state import Outcome, Tournament, tidy
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament_pack import TIE_BREAK_NAMES, Format, Pack

_SCORED: tuple[Outcome, ...] = ("win", "draw", "loss", "bye", "shared win", "unfinished")


def new_event() -> None:
    with st.form("new tournament", border=False), ui.explained():
        name = st.text_input("Name of the event")
        date = st.date_input("Date", datetime.date.today())
        rules = edition.pick("an event", or_any_other=True)
        st.caption("It starts as a Swiss event scored 3/1/0. Change that under Pack.")
        if st.form_submit_button("Open the event", type="primary"):
            roles.require()
            widgets.remember(new_tournament(name, date=date.isoformat(), rules=rules, data=data_folder()).id)
            st.rerun()


def pack(tournament: Tournament) -> None:
    with st.form(f"pack {tournament.id} {tournament.pack}"), ui.explained():
        fields = _scoring_fields(tournament.pack) | _play_fields(tournament.pack)
        if saving.submit("Save the pack", type="primary"):
            fields |= {name: _named_values(str(fields[name])) for name in ("bonuses", "settings")}
            _save(tournament, pack_from_fields(fields))
    ui.download("Download the pack", widgets.service(tournament.id).pack, "pack.toml")
    upload = st.file_uploader("Or use a pack file", key=f"pack file {tournament.id} {tournament.events}")
    if upload and saving.button("Use this pack"):
        _save(tournament, read_pack(upload.getvalue(), upload.name))


def _save(tournament: Tournament, pack: Pack) -> None:
    saving.decide(tournament, partial(player_commands.change_pack, pack=pack), "Saved.")


def _amount(label: str, value: float | None, placeholder: str = "") -> float | None:
    start = None if value is None else float(value)
    return st.number_input(label, value=start, step=1.0, format="%g", placeholder=placeholder, width=120)


def _points_field(outcome: Outcome, pack: Pack) -> float | None:
    stated = getattr(pack.points, outcome.replace(" ", "_"))
    return _amount(outcome.capitalize(), stated, str(tidy(points_for(outcome, pack.points))))


def _scoring_fields(pack: Pack) -> dict[str, object]:
    st.markdown("**Points**")
    with st.container(horizontal=True):
        points = {outcome: _points_field(outcome, pack) for outcome in _SCORED}
    tie_breaks = st.multiselect(
        "Tie-breaks, in the order chosen", list(TIE_BREAK_NAMES), pack.tie_breaks, TIE_BREAK_NAMES.__getitem__
    )
    with st.container(horizontal=True):
        margin = {"base": _amount("Margin's base", pack.margin.base)}
        margin["bye"] = _amount("A bye's margin", pack.margin.bye)
        bye_score = _amount("A bye's score", pack.bye_score)
    listed = "\n".join(f"{name} = {tidy(worth)}" for name, worth in pack.bonuses.items())
    bonuses = st.text_area("Bonuses and penalties, one on each line", listed, placeholder="Painted gang = 1")
    return {
        "points": points,
        "tie_breaks": tie_breaks,
        "margin": margin,
        "bonuses": bonuses,
        "bye_score": bye_score,
    }


def _play_fields(pack: Pack) -> dict[str, object]:
    formats = get_args(Format)
    with st.container(horizontal=True):
        fields: dict[str, object] = {
            "format": st.selectbox("Format", formats, formats.index(pack.format), str.capitalize),
            "rounds": st.number_input("Rounds planned", 1, value=pack.rounds),
            "top_cut": st.number_input("Top cut", 2, value=pack.top_cut),
            "budget": st.number_input("Budget", 0, value=pack.budget, step=50),
            "rules": st.text_input("Rules", pack.rules or "") or None,
        }
    scenarios = st.text_area("Scenarios, a line for each round", "\n".join(pack.scenarios))
    settings = "\n".join(f"{name} = {value}" for name, value in pack.settings.items())
    return fields | {
        "scenarios": [line.strip() for line in scenarios.splitlines() if line.strip()],
        "settings": st.text_area("Rule settings, one on each line", settings, placeholder="name = value"),
    }


def _named_values(lines: str) -> dict[str, str]:
    values = {}
    for line in filter(str.strip, lines.splitlines()):
        name, _, value = line.rpartition("=")
        if not name.strip() or not value.strip():
            raise BadInput(f'Write "{line}" as a name, then =, then its value.')
        values[name.strip()] = value.strip()
    return values


def exports(tournament: Tournament) -> None:
    if tournament.damage:
        return
    service = widgets.service(tournament.id)
    st.caption("None of these holds anyone's personal code.")
    ui.download("A web page to publish", partial(service.export, "html"), "tournament.html", "text/html")
    ui.download("Results as CSV", partial(service.export, "csv"), "results.csv", "text/csv")
    ui.download("Results and standings for Excel", partial(service.export, "xlsx"), "results.xlsx")
    ui.download("The whole log", partial(service.export, "jsonl"), "tournament.jsonl")
    widgets.offer_receipt(tournament.id)
