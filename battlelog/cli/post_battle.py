"""The command that prints a game's post-battle sheet of XP and injuries."""

from battlelog.app import post_battle
from battlelog.cli.common import Data, Game, Json, print_json, print_table, say


def sheet(game: Game, as_json: Json = False, data: Data = None) -> None:
    """The post-battle sheet of a Necromunda game: XP earned and Lasting Injuries."""
    lines = post_battle.sheet(game, data=data)
    if as_json:
        print_json(lines)
        return
    rows = []
    for line in lines:
        injury = ", ".join([line.lasting_injury, *line.effects]) if line.lasting_injury else None
        rows.append([line.side, line.name, line.status, line.xp, ", ".join(line.earned), injury])
    print_table(["Side", "Fighter", "Status", "XP", "Earned", "Lasting Injury"], rows)
    for line in lines:
        if line.to_roll:
            say(f'Still to roll: "{line.name} convalesces: {line.to_roll} ..."')
    say('XP "from the scenario" is counted above. Add only any other that your scenario gives.')
