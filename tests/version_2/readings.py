"""What is read from the fixtures. Fields are picked by name, so that a later release may add others."""

from battlelog.app.campaigns import CampaignService
from tests.version_1.readings import of_game as of_game, of_tournament as of_tournament

COUNTED = "SELECT rules, event, count(*) AS games FROM games GROUP BY ALL ORDER BY ALL"


def of_campaign(folder, name):
    campaign = CampaignService(folder, name).campaign
    gangs = {
        player: {
            "figures": [gang.credits, gang.reputation, gang.battles, gang.wins, gang.takedowns],
            "fighters": [
                [each.name, each.status, each.xp, each.value, each.injuries]
                for each in gang.fighters.values()
            ],
        }
        for player, gang in campaign.gangs.items()
    }
    return {"cycle": campaign.cycle, "territories": campaign.territories, "gangs": gangs}
