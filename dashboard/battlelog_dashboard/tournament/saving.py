"""Stores what a person saw and typed, asks first about a doubtful step, and says what became of it.

Streamlit answers a press by running the page again, on data that may have changed. So the run that answers
one of these buttons is given the tournament as it was last drawn, and the change is checked against that.
"""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from battlelog_dashboard import roles, ui
from battlelog_dashboard.tournament import widgets
from battlelog_events.integrity.grants import ORGANISER, Grant
from battlelog_projections.tournament import safeguards
from battlelog_projections.tournament.fold import Decision
from battlelog_projections.tournament.state import Tournament
from battlelog_schemas.errors import BadInput, Conflict
from battlelog_schemas.tournament import TournamentEvent

_PRESSED, _QUESTION = "tournament pressed", "tournament question"
_NEWS, _REFUSAL = "tournament news", "tournament refusal"


class _AskFirstError(Exception):
    """Holds the reasons to ask before a change is stored."""


def _note_press() -> None:
    st.session_state[_PRESSED] = True


# Use these for any button that leads to `decide`.
button = partial(st.button, on_click=_note_press)
submit = partial(st.form_submit_button, on_click=_note_press)


def as_drawn(place: str, stream: str) -> Tournament:
    """Loads a tournament for one place on a page. After a press, gives the one that was drawn there."""
    key = f"drawn {place}"
    drawn: Tournament | None = st.session_state.get(key)
    if not (st.session_state.pop(_PRESSED, False) and drawn and drawn.id == stream):
        drawn = st.session_state[key] = widgets.service(stream).state_in_play()
    return drawn


def decide(
    seen: Tournament, decision: Decision, news: str = "", *, ask: str = "", by: Grant = ORGANISER
) -> None:
    """Stores a decision and redraws the page, or says why not. `ask` is put as a question first."""

    def store(*, sure: bool) -> None:
        def checked(now: Tournament) -> Sequence[TournamentEvent]:
            events = decision(now)
            if by == ORGANISER:
                safeguards.check_unchanged(seen, now, events)
            if not sure and (doubts := safeguards.questions(now, events) or ([ask] if ask else [])):
                raise _AskFirstError(*doubts)
            return events

        roles.require_grant(by)
        try:
            widgets.service(seen.id).decide(checked, by)
        except _AskFirstError as doubts:
            st.session_state[_QUESTION] = doubts.args, partial(store, sure=True)
            st.rerun()
        except Conflict as conflict:
            refuse(f"Nothing was stored. {conflict}")
        except BadInput as error:
            ui.show_bad_input(error)
        else:
            redraw(news)

    store(sure=False)


def redraw(news: str) -> None:
    """Runs the page again, and then confirms what was stored."""
    st.session_state[_NEWS] = news
    st.rerun()


def refuse(message: str) -> None:
    """Runs the page again, and then says what was not stored."""
    st.session_state[_REFUSAL] = message
    st.rerun()


def show_news() -> None:
    """Shows what became of the last press, and any question that waits. Call it at the top of the page."""
    # Always one container, so that the forms below keep their place, and with it what was typed.
    with st.container():
        if refusal := st.session_state.pop(_REFUSAL, ""):
            st.warning(ui.plain(refusal), icon=":material/sync_problem:")
            st.toast(
                "Something changed: see the top of the page.", icon=":material/sync_problem:", duration="long"
            )
    if news := st.session_state.pop(_NEWS, ""):
        st.toast(ui.plain(news), icon=":material/check:")
    if _QUESTION in st.session_state:
        _ask(*st.session_state[_QUESTION])


def _forget_question() -> None:
    st.session_state.pop(_QUESTION, None)


@st.dialog("Are you sure?", on_dismiss=_forget_question)
def _ask(doubts: Sequence[str], store: Callable[[], None]) -> None:
    for doubt in doubts:
        st.markdown(ui.plain(doubt))
    with st.container(horizontal=True):
        yes, no = st.button("Yes, go ahead", type="primary"), st.button("No, go back")
    if yes:
        _forget_question()
        store()
    if no:
        _forget_question()
        st.rerun()
