"""What a finished game brings the gangs that played it."""

import re
from collections import Counter
from functools import cache, cached_property, partial

from battlelog_events.store.streams import History, StreamType
from battlelog_projections.campaign.dice import is_constant
from battlelog_projections.campaign.entries import FIGURES, Entries
from battlelog_projections.campaign.rules import CampaignRules
from battlelog_projections.campaign.state import FIT, RECOVERING, Battle, Campaign, Fighter, Gang
from battlelog_projections.disputes.as_ruled import as_ruled
from battlelog_projections.disputes.review import Review
from battlelog_projections.games import Game
from battlelog_projections.kernel.common_actions import CONCEDED
from battlelog_projections.replay.fold import replay
from battlelog_projections.scenario_rewards import rewards
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GAME_DECODER
from battlelog_schemas.forces import Side
from battlelog_schemas.rewards import Reward


class PlayedGame:
    """A game's steps and final state, as ruled. It is audited only for rulings, rewards or `report`."""

    def __init__(self, history: History[ev.GameEvent], _earlier: "PlayedGame | None" = None) -> None:
        review = Review(Game(history.source, history.source, history.records, history.bodies))
        self.steps = [each.step for each in as_ruled(review).steps] if review.has_rulings else review.steps
        self.state = replay(history.records)
        self.report = cache(partial(as_ruled, review))
        self.rewards = cache(partial(rewards, review))

    def is_over(self, rules: CampaignRules) -> bool:
        """Whether it has a result, or something that is only done after a game."""
        verbs = rules.ruleset.vocabulary.verbs
        actions = (step.marker.verb for step in self.steps if isinstance(step.marker, ev.Declared))
        return self.state.result is not None or any(
            verb in verbs and verbs[verb].after_the_game for verb in actions
        )


PLAYED_GAME = StreamType("game", GAME_DECODER, PlayedGame)


class Aftermath(Entries):
    """The entries of one game. `gangs` are keyed by side, and `fighters` by their names in the game.

    `remarks` are what the arbitrator should hear, each with the player whom it concerns.
    """

    def __init__(self, campaign: Campaign, rules: CampaignRules, battle: Battle, played: PlayedGame) -> None:
        super().__init__(campaign, battle.game, battle.game)
        self.rules, self.battle, self.played = rules, battle, played
        self.gangs = {side: campaign.gangs[player] for side, player in battle.players.items()}
        self.fighters: dict[str, Fighter] = {}
        self.remarks: list[tuple[str | None, str]] = []
        for side in played.state.opened.sides:
            if side.name in self.gangs:
                self._recognise(side)
            else:
                self.remarks.append((None, f"{side.player or side.name} has no gang in this campaign."))

    @property
    def logged(self) -> bool:
        """Whether the log has any play, and so shows the casualties."""
        steps = self.played.steps
        return any(step.outcomes or isinstance(step.marker, ev.Declared) for step in steps)

    @property
    def sides_left(self) -> set[str]:
        """The sides that ended the game with anyone on the battlefield. One that concedes has left it."""
        state, gone = self.played.state, self.rules.ruleset.vocabulary.gone
        present = {state.side_of[name] for name, piece in state.models.items() if piece.status not in gone}
        return {side for side in present if CONCEDED not in state.sides[side].conditions}

    @cached_property
    def scenario_rewards(self) -> list[Reward]:
        players = set(self.battle.ratings)
        earlier = (each for each in self.campaign.battles.values() if each is not self.battle)
        met = any(each.status == "counted" and players <= set(each.ratings) for each in earlier)
        return self.played.rewards(first_meeting=not met)

    def _recognise(self, side: Side) -> None:
        gang = self.gangs[side.name]
        for model in side.models:
            # A game numbers a name that both sides have.
            fighter = gang.named(model.name) or gang.named(re.sub(r" \d+$", "", model.name))
            if fighter is None or any(fighter is other for other in self.fighters.values()):
                self.remarks.append((gang.player, f"{model.name} plays, but is not in {gang.name}."))
                continue
            self.fighters[model.name] = fighter
            if fighter.status != FIT:
                self.remarks.append((gang.player, f"{fighter.name} plays, but is {fighter.status}."))

    def settle(self) -> None:
        """Makes every entry of a finished game, in the order of the post-battle sequence."""
        if self.rules.tables.recovery_lasts == "a battle":
            self._end_recovery()
        if self.logged:
            self.rules.after_battle(self)
        taker = self._stake()
        self._enter_rewards()
        for gang in self.gangs.values():
            if not self.logged or self.played.state.opened.detail == "result":
                self.owe("report", gang, "Enter your casualties, XP and rewards", casualties="yes")
            elif not self.scenario_rewards:
                self.owe("report", gang, "Enter the scenario's rewards")
        self.rules.pay(self, taker)

    def _end_recovery(self) -> None:
        for gang in self.gangs.values():
            for fighter in gang.living:
                if fighter.status == RECOVERING and fighter.id not in gang.awaiting_care:
                    self.enter("status", fighter, name=FIT, why="a battle has passed")

    def _stake(self) -> Gang | None:
        """Gives the stake to a sole winner. Returns that gang, if a territory changes hands."""
        battle = self.battle
        if len(battle.winners) != 1:
            return None
        winner = self.campaign.gangs[battle.winners[0]]
        if battle.stake is None:
            self.owe("stake", winner, "Name the territory that was at stake")
        if not battle.stake:
            return None
        holder = self.campaign.territories.get(battle.stake)
        if holder not in (None, *battle.players.values()):
            self.remarks.append(
                (holder, f"{battle.stake} is at stake, but {holder} holds it and does not play.")
            )
        self.enter("territory", winner, name=battle.stake)
        return winner

    def _enter_rewards(self) -> None:
        """Enters the scenario's rewards that are certain and need no dice, and makes tasks of the rest."""
        seen = Counter[Reward]()
        # Gains come first, since Reputation cannot fall below its least.
        for reward in sorted(self.scenario_rewards, key=lambda reward: reward.amount.startswith("-")):
            seen[reward] += 1
            owner = self.fighters.get(reward.model) if reward.model else self.gangs.get(reward.side)
            if owner is None or (
                isinstance(owner, Fighter) and not self.rules.earns_xp(self.campaign, owner)
            ):
                continue
            has_owner = bool(reward.model) or reward.currency != "xp"
            if reward.certain and has_owner and is_constant(reward.amount):
                self.enter(reward.currency, owner, int(reward.amount), why=reward.reason)
                continue
            figure = FIGURES[reward.currency]
            perhaps, doubt = ("", "") if reward.certain else ("Perhaps: ", "yes")
            for_whom = f" for {owner.name}" if reward.model else ""
            title = f"{perhaps}{reward.reason}, {reward.amount} {figure}{for_whom}"
            about = f"{reward.reason} {reward.amount} {figure} {seen[reward]}"
            self.owe("reward", owner, title, about, dice=reward.amount, figure=figure, doubt=doubt)

    def owe_income(self, gang: Gang, taker: Gang | None) -> None:
        """Makes due the income of each territory that a gang holds after the game. `taker` won the stake."""
        tables, stake = self.rules.tables, self.battle.stake or ""
        held = [name for name in self.campaign.held_by(gang) if not taker or name != stake]
        if taker is gang:
            held.append(stake)
        for name, territory in tables.holdings(gang, held):
            if dice := territory.income_for(gang):
                title = f"Income from {name}: {dice} credits"
                self.owe("reward", gang, title, name, dice=dice, figure="credits")
