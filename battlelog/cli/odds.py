"""The command that gives the exact odds of one attack."""

from typing import Annotated, Literal

from typer import Argument, Option

from battlelog.app import odds as use_cases
from battlelog.cli.common import Data, Json, print_json, print_table, say
from battlelog_projections.rulesets import DEFAULT_RULES

_FIGHTER = (
    'A Necromunda type, with any changes, kit and skills: "Gang Sister, BS 3+: mesh armour; skills: Evade".'
)


def odds(
    action: Annotated[str | None, Argument(help="An action in the notation, with --game.")] = None,
    game: Annotated[str | None, Option(help="A stored game or a file, of any system.")] = None,
    at: Annotated[int | None, Option(metavar="SEQ", help="Take the action after this event.")] = None,
    attacker: Annotated[str | None, Option(help=_FIGHTER)] = None,
    target: Annotated[str | None, Option(help="Written like the attacker.")] = None,
    weapon: Annotated[list[str] | None, Option(help='Such as "plasma gun (maximal)". Twice for two.')] = None,
    inches: Annotated[float | None, Option("--range", min=0, max=999, help="Default: point blank.")] = None,
    cover: Annotated[Literal["none", "partial", "full"], Option(help="The target's cover.")] = "none",
    fact: Annotated[list[str] | None, Option(help='Such as "from behind" or "assists 1".')] = None,
    aimed: Annotated[bool, Option("--aimed", help="After an Aim action.")] = False,
    charging: Annotated[bool, Option("--charging", help="A charge over the range given.")] = False,
    rules: Annotated[str, Option(help="The edition of the attacker and the target.")] = DEFAULT_RULES,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Exact probabilities of one attack's outcomes, from the rules that the audit uses."""
    facts = [*([] if cover == "none" else [f"{cover} cover"]), *(fact or [])]
    found = use_cases.odds(
        action,
        game=game,
        at=at,
        attacker=attacker,
        target=target,
        weapons=weapon or (),
        inches=inches,
        facts=facts,
        aimed=aimed,
        charging=charging,
        rules=rules,
        data=data,
    )
    if as_json:
        print_json(found)
        return
    say(found.summary + "\n")
    say("\n  ".join([found.action, *found.needs]) + "\n")
    print_table(["Outcome", "Chance", "Exactly"], ([c.outcome, c.percent, c.exact] for c in found.outcomes))
    for note in found.notes:
        say(f"Note: {note}")
