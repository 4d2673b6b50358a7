"""The controls that set up one attack, on Check a play and on Odds. Their answers carry between the two."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st
from msgspec.structs import replace
from streamlit.delta_generator import DeltaGenerator

from battlelog.app import campaigns, fighter_lists, game_index, tournaments
from battlelog.app.fighter_lists import FighterList
from battlelog.app.tournament_service import TournamentService
from battlelog_dashboard import edition, game_ui, ui
from battlelog_dashboard.server_config import data_folder
from battlelog_projections.odds import situation
from battlelog_projections.odds.attack import (
    FLESH_WOUND,
    Attack,
    Fighter,
    statuses_for,
    told_apart,
    weapons_of,
)
from battlelog_projections.odds.duel import Choices, Duel
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev

CATALOGUE, GAME, EVENT, CAMPAIGN = "catalogue", "game", "event", "campaign"
_UNARMED = "bare hands"
_SHOWN = {"Attacker": ("M", "WS", "BS", "S", "A"), "Target": ("T", "W", "I")}
_LISTS = {EVENT: fighter_lists.of_event, CAMPAIGN: fighter_lists.of_campaign, GAME: fighter_lists.of_game}


def _kept(name: str) -> dict[str, Any]:
    """The arguments that keep a control's answer while it is out of sight."""
    return {"key": f"attack {name}", "persist_state": "session"}


@st.cache_data(ttl=60, show_spinner=False)
def _catalogues(folder: Path) -> dict[str, Choices]:
    return fighter_lists.catalogues(folder)


@st.cache_data(ttl=20, show_spinner=False)
def _listed(folder: Path, kind: str, stream: str) -> FighterList:
    return _LISTS[kind](folder, stream)


def pick() -> Attack | None:
    """Asks for the fighters, the weapon and the situation. None until there are two fighters."""
    with st.container(horizontal=True, gap="xsmall"):
        kind, stream = _source()
        rules = edition.pick("attack", among=list(_catalogues(data_folder()))) if kind == CATALOGUE else ""
    # Each answer bears on the next question, so they are asked in this order, but drawn in two places.
    main, more = st.container(), st.expander("Kit, statlines and injuries")
    with main:
        attack = _from_catalogue(rules, more) if rules else _from_list(kind, stream, more)
    if attack is None:
        return None
    with more:
        attack = replace(
            attack, attacker=_statline("Attacker", attack.attacker), target=_statline("Target", attack.target)
        )
    with main:
        attack = _distance(attack)
    with more:
        attack = replace(attack, earlier=_injuries(attack))
    with main:
        return _facts(attack)


def _source() -> tuple[str, str]:
    """Where the fighters come from. It starts on the event being played, if its players gave rosters."""
    folder = data_folder()
    sources = {f"{CATALOGUE}:": "The catalogue"}
    sources |= {f"{EVENT}:{id_}": f"Event: {name}" for id_, name in tournaments.names(folder).items()}
    sources |= {f"{CAMPAIGN}:{each.id}": f"Campaign: {each.name}" for each in campaigns.campaigns(folder)}
    if "game" in st.query_params or any(game_index.by_origin(folder).values()):
        sources[f"{GAME}:"] = "A stored game"
    if len(sources) == 1:
        return CATALOGUE, ""
    if st.session_state.get("attack source") not in sources:
        st.session_state["attack source"] = _likeliest_source(folder)
    chosen = st.selectbox(
        "Fighters from", sources, format_func=sources.__getitem__, width=280, **_kept("source")
    )
    kind, _, stream = str(chosen).partition(":")
    return kind, stream


def _likeliest_source(folder: Path) -> str:
    if "game" in st.query_params:
        return f"{GAME}:"
    with ui.explained():
        if stream := tournaments.current(folder):
            event = TournamentService(folder, stream).state_in_play()
            armed = sum(bool(player.roster) for player in event.players.values())
            if armed > 1 and not event.finished and not event.simulated:
                return f"{EVENT}:{stream}"
    return f"{CATALOGUE}:"


def _choose(label: str, options: Sequence[str], key: str, usual: str | None = None) -> Any:
    """A select box that starts on `usual`, or on the first if that is not offered. With no `usual`, empty."""
    first = None
    if usual is not None:
        first = options.index(usual) if usual in options else 0
    return st.selectbox(label, options, first, **_kept(f"{label} {key}"))


def _from_catalogue(rules: str, more: DeltaGenerator) -> Attack:
    def several(label: str, options: list[str]) -> str:
        listed = sorted(options, key=str.casefold)
        return ", ".join(st.multiselect(label, listed, placeholder="None added", **_kept(f"{label} {rules}")))

    offered = _catalogues(data_folder())[rules]
    weapons = sorted(offered.weapons, key=str.casefold)
    left, middle, right = st.columns(3)
    with left:
        attacker = _choose("Attacker", offered.fighters, rules, "Gang Sister")
    with middle:
        weapon = _choose("Weapon", [*weapons, _UNARMED], rules, "lasgun")
    with right:
        target = _choose("Target", offered.fighters, rules, "Gunner")
    armour = several("Target's armour and gear", offered.gear)
    with more:
        second = _choose("Second weapon", weapons, rules)
        kit, skills = several("Attacker's gear", offered.gear), several("Attacker's skills", offered.skills)
        attacker += f": {kit}; skills: {skills}"
        target += f": {armour}; skills: " + several("Target's skills", offered.skills)
    used = tuple(name for name in (weapon, second) if name in weapons)
    return fighter_lists.from_catalogue(data_folder(), rules, Duel(attacker, target, used))


def _from_list(kind: str, stream: str, more: DeltaGenerator) -> Attack | None:
    if kind == GAME:
        if (review := game_ui.pick_game("There are no games yet.")) is None:
            return None
        stream = review.game.id
    listed = _listed(data_folder(), kind, stream)
    if listed.rules not in _catalogues(data_folder()):
        st.info(ui.plain(f"This page does not know {listed.rules}. Pick other fighters."))
        return None
    for problem in listed.problems:
        st.warning(ui.plain(problem))
    if len(listed.fighters) < 2:
        st.info(f"This {kind} has no rosters. Take the fighters from the catalogue instead.")
        return None
    left, right = st.columns(2)
    with left:
        chosen = _choose("Attacker", list(listed.fighters), stream)
    if chosen is None:
        return None
    attacker = listed.fighters[chosen]
    faced = listed.opponents.get(attacker.player, [])
    others = {label: each for label, each in listed.fighters.items() if label != chosen}
    likeliest = sorted(
        others, key=lambda o: (others[o].player not in faced, others[o].player == attacker.player)
    )
    with right:
        target = _choose("Target", likeliest, stream)
    carried = weapons_of(attacker.model)
    names = [*carried, _UNARMED]
    key = _kept(f"weapon {stream} {chosen}")
    weapon = st.pills("Weapon", names, default=names[0], format_func=ui.plain, required=True, **key)
    first = carried.get(weapon)
    with more:
        spare = [name for name, use in carried.items() if first and use.weapon != first.weapon]
        second = _choose("Second weapon", spare, f"{stream} {chosen}") if spare else None
    if target not in others:
        return None
    weapons = tuple(carried[name] for name in (weapon, second) if name in carried)
    return Attack(listed.rules, *told_apart(attacker, others[target]), weapons, settings=listed.settings)


def _statline(role: str, fighter: Fighter) -> Fighter:
    """Lets the characteristics that bear on an attack be changed."""
    model, changed = fighter.model, {}
    st.caption(f"{role}'s statline")
    with st.container(horizontal=True, gap="xsmall"):
        for name in _SHOWN[role]:
            if isinstance(figure := model.profile.get(name), int):
                key = _kept(f"{role} {model.name} {model.type} {name} {figure}")
                changed[name] = st.number_input(
                    name, min(figure, 1), max(figure, 20), figure, width=70, **key
                )
    return replace(fighter, model=replace(model, profile=model.profile | changed))


def _injuries(attack: Attack) -> tuple[ev.Outcome, ...]:
    """Asks how the target stood before the attack."""
    target, statuses = attack.target.model, statuses_for(attack)
    key = f"{attack.rules} {target.name} {target.type}"
    status = st.pills(
        "The target was", statuses, default=statuses[0], required=True, **_kept(f"{key} {statuses}")
    )
    earlier: list[ev.Outcome] = [] if status == statuses[0] else [ev.StatusChanged(target.name, status)]
    wounds, toughness = target.profile.get("W"), target.profile.get("T")
    if isinstance(wounds, int) and wounds > 0:
        lost = st.number_input("Wounds it had lost", 0, wounds, **_kept(f"{key} lost {wounds}"))
        earlier += [ev.WoundsLost(target.name, lost)] * bool(lost)
    if FLESH_WOUND in ruleset_named(attack.rules).vocabulary.counters and isinstance(toughness, int):
        taken = st.number_input(
            "Flesh wounds it had", 0, max(toughness - 1, 0), **_kept(f"{key} T{toughness}")
        )
        earlier += [ev.CounterChanged(target.name, FLESH_WOUND, taken)] * bool(taken)
    return tuple(earlier)


def _distance(attack: Attack) -> Attack:
    furthest = float(situation.FURTHEST)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        if not attack.ranged:
            charging = st.toggle("Charging", **_kept("charging"))
            label, hint = "Inches to the target", "Leave it at 0 for base contact."
            inches = st.number_input(
                label, 0.0, furthest, step=1.0, format="%g", help=hint, width=150, **_kept("gap")
            )
            return replace(attack, inches=inches or None, charging=charging)
        st.session_state.setdefault("attack inches", 6.0)
        inches = st.number_input(
            "Range, in inches", 0.0, furthest, step=1.0, format="%g", width=150, **_kept("inches")
        )
        attack = replace(attack, inches=inches)
        if edges := situation.bands(attack):
            labels = {edge: f'Up to {edge}"' for edge in edges} | {edges[-1] + 1: "Further"}
            st.session_state["attack band"] = next((edge for edge in edges if inches <= edge), edges[-1] + 1)
            st.segmented_control(
                "Range band",
                labels,
                format_func=labels.__getitem__,
                required=True,
                label_visibility="collapsed",
                key="attack band",
                on_change=lambda: st.session_state.update(
                    {"attack inches": float(st.session_state["attack band"])}
                ),
            )
    return attack


def _facts(attack: Attack) -> Attack:
    offered, facts = situation.options(attack), []
    if offered.covers:
        covers = ["no cover", *offered.covers]
        cover = st.segmented_control(
            "Cover",
            covers,
            default=covers[0],
            format_func=str.capitalize,
            required=True,
            **_kept(f"cover {covers}"),
        )
        facts += [ev.Fact(cover)] * (cover in offered.covers)
    flags, chosen = ["aimed"] * offered.aiming + offered.flags, []
    if flags:
        chosen = st.pills(
            "Also", flags, selection_mode="multi", format_func=str.capitalize, **_kept(f"also {flags}")
        )
    facts += [ev.Fact(name) for name in offered.flags if name in chosen]
    with st.container(horizontal=True, gap="xsmall"):
        for name in offered.numbers:
            count = st.number_input(name.capitalize(), 0, 20, width=150, **_kept(f"number {name}"))
            facts += [ev.Fact(name, (count,))] * bool(count)
    return replace(attack, facts=tuple(facts), aimed="aimed" in chosen)
