"""A campaign's fighters as cards, for a gang's page and for printing."""

from collections.abc import Sequence

from battlelog.reports import markup
from battlelog_projections.campaign.state import Campaign, Fighter, Gang
from battlelog_schemas.forces import Model
from battlelog_schemas.vocabulary import Vocabulary


def style() -> str:
    return markup.asset("fighter_cards.css")


def card(fighter: Fighter, model: Model | None, vocabulary: Vocabulary) -> str:
    """`model` is the fighter as a game would take it. The dead and the retired have none."""
    return markup.document("fighter_card.html", fighter=fighter, model=model, vocabulary=vocabulary)


def page(campaign: Campaign, gang: Gang, models: Sequence[Model], vocabulary: Vocabulary) -> str:
    """A page with a card for each living fighter, and no script."""
    cards = zip(gang.living, models, strict=True)
    return markup.document(
        "fighter_cards.html", campaign=campaign, gang=gang, cards=cards, vocabulary=vocabulary
    )
