"""Stores a press of a button once, and only if what the page showed is still so.

A button's callback is made when the button is drawn, so it knows what the person saw.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from battlelog.app.campaigns import CampaignService
from battlelog_dashboard import roles, ui
from battlelog_dashboard.campaign import widgets
from battlelog_projections.campaign.state import Chapter
from battlelog_schemas.errors import BadInput, Conflict, NotPermitted

# The second half of a double click may land on the next step's button.
BOUNCE_SECONDS = 0.5
_ONE_AT_A_TIME = threading.Lock()
# On a phone, the button that was pressed is often a screen below its outcome.
_SCROLL = """<script>{
const outcome = document.querySelector(".st-key-outcome");
outcome.style.scrollMarginTop = "7rem";
outcome.scrollIntoView({block: "nearest"});
}</script>"""


@dataclass
class Visit:
    """What one browser tab has in hand. `last_step` is the gang's last event when `step` was begun.

    Streamlit may stop a run wherever it touches the session's state. Changing this object is safe.
    """

    step: str | None = None
    answers: dict[str, str] = field(default_factory=dict)
    last_step: int = 0
    stored: Chapter | None = None
    stored_at: float = 0
    refusal: BadInput | None = None
    presses: int = 0

    def begin(self, step: str | None, last_step: int = 0, answers: dict[str, str] | None = None) -> None:
        self.step, self.last_step, self.answers = step, last_step, answers or {}
        self.stored = self.refusal = None


def visit(service: CampaignService, player: str | None) -> Visit:
    kept: Visit = st.session_state.setdefault(f"visit {(service.campaign.id, player)}", Visit())
    return kept


def on_press(
    service: CampaignService,
    player: str | None,
    change: Callable[[CampaignService], Chapter | None],
    seen: Callable[[CampaignService], object] = lambda _: None,
) -> Callable[[], None]:
    """Makes a callback that stores a change, unless `seen` no longer gives what it gives now."""
    tab, drawn = visit(service, player), seen(service)

    def store() -> None:
        if service.grant not in roles.grants():
            raise NotPermitted("You are no longer signed in. Scan your own code.")
        now = CampaignService(service.folder, service.campaign.id, service.grant)
        if seen(now) != drawn:
            raise Conflict("Nothing was stored, because this page was out of date. It is up to date now.")
        stored = change(now)
        tab.begin(None)
        tab.stored, tab.stored_at = stored, time.monotonic()

    def callback() -> None:
        with _ONE_AT_A_TIME:
            tab.presses += 1
            try:
                if time.monotonic() - tab.stored_at > BOUNCE_SECONDS:
                    store()
            except BadInput as error:
                tab.refusal = error

    return callback


def show_outcome(service: CampaignService, player: str | None) -> None:
    """Says what the last press stored, or why it stored nothing."""
    tab = visit(service, player)
    since = [each for each in service.campaign.story if tab.stored and each.seq > tab.stored.seq]
    if any(each.player in (None, player) for each in since):
        tab.stored = None
    # Always one container, so that the forms below keep their place, and with it what was typed.
    with st.container(key="outcome", gap=None):
        if refusal := tab.refusal:
            ui.show_bad_input(refusal)
        elif stored := tab.stored:
            st.success(widgets.chapter_text(service.campaign, stored), icon=":material/check:")
        if tab.presses:
            # A script runs again only when its text changes.
            st.html(f"<span id='press{tab.presses}'></span>{_SCROLL}", unsafe_allow_javascript=True)
