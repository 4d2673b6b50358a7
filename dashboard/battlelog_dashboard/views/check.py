"""The page that checks one attack at a table that logged nothing."""

from collections.abc import Callable, Mapping
from typing import Literal, TypeVar

import streamlit as st

from battlelog.app import tournaments
from battlelog.app.tournament_service import TournamentService
from battlelog_dashboard import attack_pickers, roles, ui
from battlelog_dashboard.server_config import data_folder
from battlelog_projections.odds import situation
from battlelog_projections.odds.attack import Attack
from battlelog_projections.odds.play_check import Answer, Claim, PlayCheck, Verdict
from battlelog_projections.recorder.questions import RollWanted
from battlelog_projections.tournament import kept_cases

T = TypeVar("T")
ALERTS = {
    "right": (st.success, "check_circle"),
    "wrong": (st.error, "cancel"),
    "query": (st.warning, "help"),
    "unchecked": (st.info, "help"),
}


def need_of(roll: RollWanted) -> str:
    need = (roll.need or "").replace("needed", "needs", 1)
    return f"**{ui.plain(roll.purpose.capitalize())}** {ui.plain(need)}"


def show_needs(attack: Attack) -> None:
    st.subheader("What the dice need", anchor=False)
    if too_far := situation.out_of_range(attack.set_up(), attack.action):
        st.warning(ui.plain(too_far), icon=":material/straighten:")
    lines = (
        f"- {need_of(roll)} :gray[:small[{ui.plain(roll.rule)}]]" for roll in situation.dice_ahead(attack)
    )
    st.markdown("\n".join(lines))


def buttons(name: str, options: Mapping[str, T], chosen: Callable[[T], None]) -> None:
    with st.container(horizontal=True, gap="xxsmall"):
        for label, option in options.items():
            width: int | Literal["content"] = 50 if label.isdigit() else "content"
            text = ui.plain(ui.capital(label))
            st.button(text, key=f"{name} {label}", on_click=chosen, args=(option,), width=width)


def keep_answers(answers: list[Answer]) -> None:
    st.session_state["check answers"] = answers


def ask_what_was_played(check: PlayCheck) -> Claim | None:
    """Asks how the table read the latest die or, once all are in, how it ended the attack."""
    claims = {label.capitalize(): claim for label, claim in (check.readings | check.endings).items()}
    if not claims:
        return None
    asked = "What did the table do?"
    chosen = st.pills(asked, claims, format_func=ui.plain, key=f"claim {check.answers} {list(claims)}")
    return claims.get(chosen or "")


def ask_for_dice(check: PlayCheck) -> None:
    def add(answer: Answer) -> None:
        keep_answers([*check.answers, answer])

    # Each question's buttons have keys of their own, so that a double tap cannot answer the next one.
    number, asked = len(check.answers), check.question
    if isinstance(asked, RollWanted):
        which = f"{asked.purpose} roll" + f" no. {asked.number}" * (asked.number > 1)
        st.markdown(f"**What was the {ui.plain(which)}{', rolled again' * bool(asked.first)}?**")
    elif asked:
        st.markdown(f"**{ui.plain(asked.text)}**")
    buttons(f"reply {number}", check.replies, add)
    if check.answers or check.extras:
        others = {label: [*check.answers, answer] for label, answer in check.extras.items()}
        others |= {"Undo": check.answers[:-1], "Start again": []} if check.answers else {}
        buttons(f"other {number}", others, keep_answers)


def offer_to_keep(check: PlayCheck, verdict: Verdict) -> None:
    stream = tournaments.current(data_folder()) if roles.is_organiser() else None
    if stream is None:
        return
    service = TournamentService(data_folder(), stream)
    event, attack = service.state_in_play(), check.attack
    players = {attack.attacker.player, attack.target.player}
    tables = [table for table in event.tables() if not table.bye]
    tables.sort(key=lambda table: (-table.round, -sum(each.name in players for each in table.players)))
    if not tables:
        return
    with st.expander("Keep it as a case"):
        titles = {f"{table.title}: {table.versus}": table for table in tables}
        table = titles[st.selectbox(ui.plain(f"Table at {event.label}"), titles)]
        note = st.text_input("Note", max_chars=kept_cases.NOTE_CHARACTERS, placeholder="What you decided")
        if st.button("Keep the case", icon=":material/gavel:"):
            grant = roles.require()
            case = kept_cases.case(table, str(attack), check.dice, f"{verdict.heading}. {verdict.text}", note)
            service.decide(lambda now: kept_cases.keep(now, case, table.seats), grant)
            st.success(ui.plain(f"Kept against {table.title}. It changes no result or figure."))
            ui.link("cases", "See it in Referee", "gavel")


def show_check(attack: Attack) -> None:
    fighters = attack.attacker.model.name, attack.attacker.model.type, attack.weapons
    if st.session_state.get("check fighters") != fighters:
        st.session_state.update({"check fighters": fighters, "check answers": []})
    check = PlayCheck(attack, st.session_state["check answers"])
    st.subheader("What was rolled", anchor=False)
    if check.dice:
        st.markdown("\n".join(f"- {ui.plain(ui.capital(str(die)))}" for die in check.dice))
    if check.outcome:
        st.markdown(f"**The dice give:** {ui.plain(check.outcome)}.")
    if verdict := check.verdict(ask_what_was_played(check)):
        alert, icon = ALERTS[verdict.kind]
        alert(f"**{verdict.heading}.** {ui.plain(verdict.text)}", icon=f":material/{icon}:")
    ask_for_dice(check)
    if verdict:
        with ui.explained():
            offer_to_keep(check, verdict)


ui.heading("Check a play", "Settle one attack from its dice. It needs no log.")
pickers, dice = st.columns(2, gap="large")
with pickers:
    picked = attack_pickers.pick()
if picked:
    with dice:
        show_needs(picked)
        show_check(picked)
