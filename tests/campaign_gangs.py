"""Three small gangs, and battle files between them, for the tests of campaigns."""

from pathlib import Path

import battlelog
from battlelog.app import campaigns
from battlelog.app.campaigns import CampaignService
from battlelog_events.formats.rosters import read_roster

ROSTERS = {
    "Ann": """Gang,Name,Type,Equipment,Cost
Orlock,Rook,Road Captain,boltgun; mesh armour,175
,Holt,Gunner,autogun; mesh armour,75
,Skiv,Greenhorn,stub gun,40
""",
    "Bob": """Gang,Name,Type,Equipment,Cost
Escher,Vex,Gang Queen,lasgun; mesh armour,145
,Posy,Gang Sister,lasgun,55
,Wren,Gang Sister,stub gun,55
""",
    "Cat": """Gang,Name,Type,Equipment,Cost
Goliath,Krag,Forge Tyrant,stub gun,140
,Slab,Bruiser,stub gun,60
,Dent,Bruiser,axe,65
""",
}


def start(folder: Path, name: str = "Ash", rules: str = "necromunda") -> CampaignService:
    service = campaigns.new(folder, name, rules)
    for player, roster in ROSTERS.items():
        service.join(player, read_roster(roster.encode(), f"{player}.csv"))
    return service


def battle(
    label: str,
    crews: dict[str, str],
    play: str,
    header: str = "detail: casualties",
    rules: str = "necromunda",
) -> str:
    sides = "".join(f"side {player}\nplayer: {player}\ncrew: {crew}\n" for player, crew in crews.items())
    return f"rules: {rules}\ngame: {label}\ncampaign: Ash\n{header}\n{sides}round 1\n{play}\n"


def play(
    folder: Path, label: str, crews: dict[str, str], lines: str, header: str = "detail: casualties", **how
):
    """Imports a game, and returns the campaign after it."""
    file = folder / f"{label}.battle"
    rules = CampaignService(folder, "Ash").campaign.opened.rules
    file.write_text(battle(label, crews, lines, header, rules), encoding="utf-8")
    battlelog.import_files(file, data=folder, **how)
    return CampaignService(folder, "Ash")


def fighter(service: CampaignService, player: str, name: str):
    return next(each for each in service.gang(player).fighters if each.name == name)
