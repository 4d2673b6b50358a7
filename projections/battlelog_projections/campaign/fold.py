"""Works out a campaign from its events and its games as ruled.

A game's entries are worked out afresh each time, at the place where it was added. So a ruling changes
everything after it: a step whose task is no longer owed lapses, and one that can no longer be afforded
stands and is pointed out.
"""

from collections.abc import Mapping, Sequence
from typing import Literal

from battlelog_projections.campaign import posting
from battlelog_projections.campaign.battles import Aftermath, PlayedGame
from battlelog_projections.campaign.entries import Entries, describe
from battlelog_projections.campaign.log import CampaignLog
from battlelog_projections.campaign.rules import CampaignRules
from battlelog_projections.campaign.state import Battle, Campaign, Chapter, Gang, Line, Notice
from battlelog_schemas import campaign as ev
from battlelog_schemas.errors import BadInput

Games = Mapping[str, PlayedGame | Literal["withdrawn"]]
"""The games by the ids of their copies. One that is not stored is left out."""

ADJUST = "adjust"
"""The only step that can bring back the dead."""
_LAPSED = "what it followed from has changed, so it has lapsed."
_NOT_COUNTED = {"missing": "is not stored here", "in play": "has no result yet"}


def project(log: CampaignLog, games: Games, rules: CampaignRules, until: str | None = None) -> Campaign:
    """The campaign as it stands, or as it stood just before the game `until` was added."""
    folding = _Fold(log, games, rules)
    for record in log.records[1:]:
        if isinstance(record.event, ev.GameAdded) and record.event.game == until:
            break
        try:
            folding.evolve(record)
        except BadInput as error:
            raise BadInput(error.cause, log.opened.label, f"event {record.seq}") from error
    return folding.finished()


class _Fold:
    def __init__(self, log: CampaignLog, games: Games, rules: CampaignRules) -> None:
        self.log, self.games, self.rules = log, games, rules
        self.campaign = Campaign(log.opened, phase=rules.tables.cycles[0])
        events = [record.event for record in log.records]
        self.undone = {event.about for event in events if isinstance(event, ev.Undone)}
        self.accepted = {event.about for event in events if isinstance(event, ev.LetStand)}
        # A stake may be named before its game or after it. The last word stands.
        self.stakes = {
            event.game: entry.name
            for seq, event in enumerate(events, 1)
            if isinstance(event, ev.StepTaken) and seq not in self.undone
            for entry in event.entries
            if entry.kind == "stake"
        }

    def finished(self) -> Campaign:
        campaign = self.campaign
        campaign.notices = [notice for notice in campaign.notices if notice.seq not in self.accepted]
        for gang in campaign.gangs.values():
            gone = {fighter.id for fighter in gang.fighters.values() if fighter.gone}
            gang.tasks = {key: task for key, task in gang.tasks.items() if task.fighter not in gone}
        return campaign

    def evolve(self, record: ev.CampaignRecord) -> None:
        campaign, event = self.campaign, record.event
        campaign.events = record.seq
        chapter = Chapter(record.seq, campaign.cycle, self._title(event), by=record.by, at=record.at)
        campaign.story.append(chapter)
        if isinstance(event, ev.StepTaken | ev.GangJoined):
            chapter.player, chapter.advice = event.player, event.advice
        if isinstance(event, ev.StepTaken):
            chapter.game, chapter.step, chapter.rolls = event.game, event.step, event.rolls
        if record.seq in self.undone:
            chapter.standing = "undone"
            return
        match event:
            case ev.GangJoined():
                if event.player in campaign.gangs:
                    raise BadInput(f"{event.player} joins a second time")
                campaign.gangs[event.player] = Gang(event.player, event.name, event.house)
                self._post(chapter, event.entries)
            case ev.GameAdded() if event.game not in campaign.battles:
                self._battle(chapter, event.game)
            case ev.StepTaken():
                self._step(chapter, event)
            case ev.CycleEnded():
                self._end_cycle(chapter)

    def _title(self, event: ev.CampaignEvent) -> str:
        match event:
            case ev.GangJoined():
                return f"{event.player} joins with {event.name}"
            case ev.StepTaken():
                return event.title
            case ev.CycleEnded():
                return f"Cycle {self.campaign.cycle} ends"
            case ev.GameReplaced():
                return "Another copy of a game takes its place"
            case ev.Undone():
                return f"Event {event.about} is taken back: {event.reason}"
            case ev.LetStand():
                lapsed = any(
                    each.seq == event.about and each.standing == "lapsed" for each in self.campaign.story
                )
                return (
                    f"Event {event.about} {'still does not count' if lapsed else 'may stand'}: {event.reason}"
                )
        return "A game"

    def _notice(self, chapter: Chapter, player: str | None, text: str, *, disturbed: bool = False) -> None:
        self.campaign.notices.append(Notice(chapter.seq, player, f"{chapter.title}: {text}", disturbed))

    def _battle(self, chapter: Chapter, game: str) -> None:
        campaign, copy = self.campaign, self.log.games[game]
        played = self.games.get(copy)
        battle = Battle(
            chapter.seq, campaign.cycle, game, copy, f"Game {game}", "missing", stake=self.stakes.get(game)
        )
        campaign.battles[game], chapter.game = battle, game
        if isinstance(played, PlayedGame):
            self._describe(battle, played)
        elif played:
            battle.status = played
        chapter.title = battle.title
        if battle.status in _NOT_COUNTED:
            self._notice(chapter, None, f"it {_NOT_COUNTED[battle.status]}, so it counts for nothing.")
        if battle.status not in ("counted", "in play") or not isinstance(played, PlayedGame):
            chapter.standing = "lapsed"
            return
        aftermath = Aftermath(campaign, self.rules, battle, played)
        if battle.status == "counted":
            aftermath.settle()
            self._post(chapter, aftermath.made)
            for gang in aftermath.gangs.values():
                gang.battles += 1
                gang.wins += gang.player in battle.winners
            for fighter in aftermath.fighters.values():
                fighter.battles += 1
        for player, remark in aftermath.remarks:
            self._notice(chapter, player, remark)

    def _describe(self, battle: Battle, played: PlayedGame) -> None:
        state = played.state
        for side in state.opened.sides:
            gang = self.campaign.find_gang(side.player or side.name)
            if gang and gang.player not in battle.ratings:
                battle.players[side.name] = gang.player
                battle.ratings[gang.player] = gang.rating if side.rating is None else side.rating
        battle.title = state.opened.label or " v ".join(side.name for side in state.opened.sides)
        battle.date, battle.scenario = state.opened.date, state.opened.scenario
        battle.status = "void" if state.void else "counted" if played.is_over(self.rules) else "in play"
        if state.result and not state.void:
            battle.winners = tuple(
                battle.players[side] for side in state.result.winners if side in battle.players
            )

    def _step(self, chapter: Chapter, event: ev.StepTaken) -> None:
        campaign = self.campaign
        gang = campaign.gangs.get(event.player or "")
        no_task = event.task is not None and (gang is None or event.task not in gang.tasks)
        if no_task or not self._all_exist(event.entries) or not self._needs_met(event):
            chapter.standing = "lapsed"
            if event.entries:
                self._notice(chapter, event.player, _LAPSED, disturbed=True)
            return
        if gang and event.task and not event.keeps_task:
            del gang.tasks[event.task]
        adjusting = event.step == ADJUST
        if not adjusting:
            self._notice_the_gone(chapter, event)
        self._post(chapter, event.entries, adjusting=adjusting, known_short=event.overdrawn)

    def _notice_the_gone(self, chapter: Chapter, event: ev.StepTaken) -> None:
        """Points out the dead and retired whom a step changes. They may still earn XP for a past game."""
        named = (
            self.campaign.fighters.get(each.fighter or "") for each in event.entries if each.kind != "xp"
        )
        gone = {fighter.name: fighter.status for fighter in named if fighter and fighter.gone}
        for name, status in gone.items():
            self._notice(chapter, event.player, f"{name} is {status} by then.", disturbed=True)

    def _needs_met(self, event: ev.StepTaken) -> bool:
        """Whether the injuries that a step cures, and the captives and casualties that it needs, exist."""
        campaign = self.campaign
        for entry in event.entries:
            fighter = campaign.fighters.get(entry.fighter or "")
            if fighter and entry.kind == "injury" and entry.amount < 0 and entry.name not in fighter.injuries:
                return False
        return all(
            campaign.fighters.get(fighter)
            in (campaign.captives() if need == "captured" else campaign.casualties(event.game))
            for fighter, need in event.needs.items()
        )

    def _all_exist(self, entries: Sequence[ev.Entry]) -> bool:
        """Whether every gang and fighter that the entries name is in the campaign, or joins it in them."""
        gangs, fighters = self.campaign.gangs, self.campaign.fighters
        recruits = {entry.fighter for entry in entries if entry.kind == "fighter"}
        for entry in entries:
            of_no_gang = entry.kind in ("territory", "stake") and not entry.player
            if entry.player not in gangs and not of_no_gang:
                return False
            if entry.fighter is not None and entry.fighter not in fighters and entry.fighter not in recruits:
                return False
        return True

    def _end_cycle(self, chapter: Chapter) -> None:
        campaign, cycles = self.campaign, self.rules.tables.cycles
        new = cycles[campaign.cycle] if campaign.cycle < len(cycles) else None
        entries = Entries(campaign, str(chapter.seq))
        self.rules.end_cycle(entries, campaign.phase, new)
        if new != campaign.phase:
            chapter.title = f"{chapter.title}, and {new} begins" if new else "The campaign ends"
        self._post(chapter, entries.made)
        campaign.last_cycle_end, campaign.ended = chapter.seq, new is None
        if new:
            campaign.cycle, campaign.phase = campaign.cycle + 1, new

    def _post(
        self,
        chapter: Chapter,
        entries: Sequence[ev.Entry],
        *,
        adjusting: bool = False,
        known_short: bool = False,
    ) -> None:
        """Applies entries and what follows from them. `known_short` says that any overspending was meant."""
        campaign = self.campaign
        if not self._all_exist(entries):
            raise BadInput("it names a gang or a fighter that is not in the campaign")
        for entry in entries:
            fighter = campaign.fighters.get(entry.fighter or "")
            if entry.fighter and not fighter and entry.kind != "fighter":
                raise BadInput("it names a fighter who has not joined yet")
            if fighter and fighter.gone and entry.kind == "status" and not adjusting:
                continue
            if lacking := posting.shortfall(campaign, entry):
                self._notice(chapter, entry.player, lacking, disturbed=not known_short)
            name = fighter.name if fighter else entry.recruit.name if entry.recruit else None
            following = posting.consequences(campaign, self.rules, entry)
            posted = posting.post(campaign, self.rules, entry)
            line = Line(
                chapter.seq, campaign.cycle, chapter.title, describe(posted, name), posted, chapter.game
            )
            if entry.kind != "task":
                chapter.lines.append(line)
                if entry.player:
                    campaign.gangs[entry.player].lines.append(line)
            self._post(chapter, following)
