"""The one form for every step between games. It draws whatever question the step asks next."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from battlelog.app.campaigns import CampaignService, roll_die
from battlelog_dashboard import ui
from battlelog_dashboard.campaign import saving, widgets
from battlelog_projections.campaign.commands import Draft, Offer
from battlelog_projections.campaign.dice import Roller
from battlelog_projections.campaign.form import Question
from battlelog_projections.campaign.state import Chapter
from battlelog_schemas.errors import BadInput

MOST_BUTTONS = 12


def last_step(service: CampaignService, player: str | None) -> int:
    """The number of a gang's last own event. Other gangs' steps do not put its forms out of date."""
    return max((each.seq for each in service.campaign.story if each.player == player), default=0)


def show(service: CampaignService, player: str | None) -> bool:
    """Draws the step in hand or the first that is due. With neither, offers the rest and returns False."""
    tab, offers, last = saving.visit(service, player), service.offers(player), last_step(service, player)
    begun = [offer for offer in offers if (offer.step, last) == (tab.step, tab.last_step)]
    offer = next(iter(begun or [offer for offer in offers if offer.due]), None)
    begin = partial(tab.begin, last_step=last)
    if offer is None:
        _menu(offers, begin)
        return False
    with st.container(border=True, key="step"):
        _StepForm(service, player, offer, tab.answers if begun else {}).show()
    if offer.due:
        due = [other for other in offers if other.due and other is not offer]
        with st.expander(f"{len(due)} more due, and other steps" if due else "Other steps"):
            _menu([*due, *(other for other in offers if not other.due)], begin)
    return True


def _menu(offers: Sequence[Offer], begin: Callable[[str], None]) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for offer in offers:
            st.button(ui.plain(offer.title), f"begin {offer.step}", on_click=begin, args=(offer.step,))


class _StepForm:
    def __init__(
        self, service: CampaignService, player: str | None, offer: Offer, answers: dict[str, str]
    ) -> None:
        self.service, self.player, self.offer = service, player, offer
        self.tab, self.last = saving.visit(service, player), last_step(service, player)
        self.draft = service.draft(player, offer.step, answers)
        self.key = f"step {player} {offer.step} {self.last} {self.draft.answers}"

    def show(self) -> None:
        draft = self.draft
        st.subheader(ui.plain(self.offer.title), anchor=False)
        so_far = [question.answer or "" for question in draft.answered]
        if about := [*([f"After {self.offer.game}"] if self.offer.game else []), *so_far]:
            st.caption(ui.plain(" › ".join(about)))
        with st.container():
            if draft.problem:
                st.error(ui.plain(ui.capital(draft.problem)), icon=":material/error:")
            widgets.advise(draft.advice)
        if draft.next is None:
            self._confirm()
        elif draft.next.kind == "choice":
            self._choose(draft.next)
        else:
            self._type_in(draft.next)
        self._ways_out()

    def _confirm(self) -> None:
        draft = self.draft
        title = f"**{ui.plain(draft.title)}**" * (draft.title != self.offer.title)
        st.markdown(title + widgets.bullets(map(ui.plain, draft.effects or ["Nothing else changes."])))
        st.button("Confirm", self.key, on_click=self._take(None), type="primary", width="stretch")

    def _choose(self, question: Question) -> None:
        options, text = question.options, ui.plain(question.text)
        if len(options) > MOST_BUTTONS:
            st.selectbox(
                text,
                list(options),
                None,
                options.__getitem__,
                f"{self.key} list",
                on_change=self._answer_from,
                args=(question, f"{self.key} list"),
                placeholder="Choose, or type to search",
            )
            return
        st.markdown(text)
        with st.container(gap="xsmall"):
            for answer, label in options.items():
                pick = partial(self._answer, question, answer)
                st.button(ui.plain(label), f"{self.key} {answer}", on_click=pick, width="stretch")

    def _type_in(self, question: Question) -> None:
        key, text = f"{self.key} typed", ui.plain(question.text)
        with st.form(f"{self.key} form", border=False):
            if question.kind == "number":
                st.number_input(text, value=None, step=1, key=key)
            elif question.dice:
                st.text_input(f"Roll {ui.plain(question.dice)}", key=key, autocomplete="off")
                st.caption(
                    ui.plain(f"{question.text}. " * (question.text != self.offer.title) + question.hint)
                )
            else:
                st.text_input(text, key=key, autocomplete="off")
            typed = partial(self._answer_from, question, key)
            label = "Use my roll" if question.dice else "Next"
            st.form_submit_button(label, on_click=typed, type="primary", width="stretch")
        if question.dice:
            roll = self._take(roll_die)
            st.button(
                "Roll for me", f"{self.key} roll", on_click=roll, icon=":material/casino:", width="stretch"
            )

    def _ways_out(self) -> None:
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            if earlier := list(self.draft.answers.items()):
                back = partial(self.tab.begin, self.offer.step, self.last, dict(earlier[:-1]))
                st.button("Back", f"{self.key} back", on_click=back, type="tertiary")
            if not self.offer.due:
                st.button(
                    "Cancel", f"{self.key} cancel", on_click=self.tab.begin, args=(None,), type="tertiary"
                )
                return
            with (
                st.popover("Skip this", type="tertiary", key=f"{self.key} skip"),
                st.form(f"{self.key} skipping"),
            ):
                st.text_input("Why? Everyone can read this in the story.", key=f"{self.key} why")
                st.form_submit_button("Skip it", on_click=self._on_press(self._skip))

    def _answer(self, question: Question, answer: str) -> None:
        self.tab.begin(self.offer.step, self.last, self.draft.answers | {question.key: answer})

    def _answer_from(self, question: Question, key: str) -> None:
        typed = st.session_state.get(key)
        self._answer(question, answer := "" if typed is None else str(typed))
        if not answer.strip():
            self.tab.refusal = BadInput(f"Type {'your roll' if question.dice else 'an answer'} first.")

    def _skip(self, now: CampaignService) -> Chapter:
        return now.skip(self.player or "", self.offer.step, st.session_state[f"{self.key} why"])

    def _take(self, roller: Roller | None) -> Callable[[], None]:
        step, answers = self.offer.step, self.draft.answers
        return self._on_press(
            lambda now: now.take(self.player, step, answers, roller=roller, expected=now.campaign.events)
        )

    def _on_press(self, change: Callable[[CampaignService], Chapter]) -> Callable[[], None]:
        return saving.on_press(self.service, self.player, change, self._seen)

    def _seen(self, service: CampaignService) -> tuple[int, Draft] | None:
        try:
            return last_step(service, self.player), service.draft(
                self.player, self.offer.step, self.draft.answers
            )
        except BadInput:
            return None
