"""Reads the battles in Munda Manager's campaign export.

The shape is that of `app/api/campaigns/[campaignId]/data/route.ts` in github.com/joeseos/mundamanager.
"""

from collections import Counter

import msgspec
from msgspec import Struct

from battlelog_events.formats.dates import iso_date
from battlelog_events.formats.decoding import check_size, decode
from battlelog_events.formats.results import cells
from battlelog_events.formats.results.rows import Entrant, ResultRow
from battlelog_events.formats.text import fold
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament import SEATS_AT_A_TABLE, Result

BATTLES_IN_AN_EXPORT = 100


class _Gang(Struct):
    id: str
    name: str | None = None
    type: str | None = None


class _User(Struct):
    username: str | None = None


class _Member(Struct):
    user_info: _User
    gangs: list[_Gang] = []


class _Participant(Struct):
    gang_id: str | None = None
    is_winner: bool | None = None


class _Battle(Struct):
    created_at: str
    scenario: str | None = None
    scenario_name: str | None = None
    participants: list[_Participant] | str | None = None
    attacker: _Gang | None = None
    defender: _Gang | None = None
    winner: _Gang | None = None
    winners: list[_Gang] | None = None


class _Campaign(Struct):
    campaign_name: str


class _Export(Struct):
    campaign: _Campaign
    members: list[_Member]
    battle_logs: list[_Battle]


def is_export(content: str) -> bool:
    return content.lstrip().startswith("{") and '"battle_logs"' in content and '"hash":' not in content


def read_export(data: bytes, source: str) -> tuple[list[ResultRow], list[str]]:
    """Returns the battles, oldest first, and notices. A gang's rating is left out: it is today's."""
    check_size(data, source)
    try:
        export = msgspec.json.decode(decode(data, source), type=_Export)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"is not a whole Munda Manager campaign export: {error}", source) from error
    games, notices, entrants = [], [], _entrants(export)
    for number, battle in sorted(enumerate(export.battle_logs, 1), key=lambda each: each[1].created_at):
        try:
            game = _game(battle, entrants, export.campaign.campaign_name, f"battle {number}")
        except msgspec.DecodeError as error:
            raise BadInput(f"its participants cannot be read: {error}", source, f"battle {number}") from error
        except BadInput as error:
            raise error.at(source, f"battle {number}") from error
        if len(game.entrants) > 1:
            games.append(game)
        else:
            notices.append(f"Battle {number} has fewer than two gangs, so it was left out.")
    if not games:
        raise BadInput("this campaign has no battles yet", source)
    if len(export.battle_logs) >= BATTLES_IN_AN_EXPORT:
        notices.append(
            f"Munda Manager exports only the latest {BATTLES_IN_AN_EXPORT} battles. Earlier ones are "
            "missing, unless you imported them before."
        )
    return games, notices


def _entrants(export: _Export) -> dict[str, Entrant]:
    """Each gang's player, by the gang's id. A member with several gangs is a player for each."""
    owned = [(member.user_info.username, gang) for member in export.members for gang in member.gangs]
    gangs_of = Counter(user for user, _ in owned)
    return {
        gang.id: Entrant(
            cells.clean_name(
                f"{user} ({gang.name})" if user and gangs_of[user] > 1 else user or gang.name or gang.id
            ),
            gang.type and cells.clean_name(gang.type.removeprefix("House ")),
        )
        for user, gang in owned
    }


def _game(battle: _Battle, entrants: dict[str, Entrant], campaign: str, place: str) -> ResultRow:
    listed = battle.participants or []
    if isinstance(listed, str):
        listed = msgspec.json.decode(listed, type=list[_Participant])
    won = battle.winners or ([battle.winner] if battle.winner else [])
    named: dict[str, str | None] = {}
    for each in filter(None, (battle.attacker, battle.defender, *won)):
        named[each.id] = named.get(each.id) or each.name
    gangs = list(dict.fromkeys([*(each.gang_id for each in listed if each.gang_id), *named]))
    winners = {each.gang_id for each in listed if each.is_winner} or {gang.id for gang in won}
    # A gang that has left the campaign is known by its name at most.
    known = {gang: name for gang, name in named.items() if name and name != "Unknown"}
    seated = tuple(
        entrants.get(gang) or Entrant(cells.clean_name(known.get(gang, f"Gang {gang[:8]}"))) for gang in gangs
    )
    if len(seated) > SEATS_AT_A_TABLE:
        raise BadInput(f"it has more than the limit of {SEATS_AT_A_TABLE} gangs")
    if len({fold(entrant.name) for entrant in seated}) < len(seated):
        raise BadInput("two of its gangs have the same name")
    return ResultRow(
        seated,
        Result(tuple(seat for seat, gang in enumerate(gangs) if gang in winners)),
        event=cells.clean_name(campaign),
        date=iso_date(battle.created_at),
        scenario=cells.clean_name(battle.scenario_name or battle.scenario or "") or None,
        place=place,
    )
