"""Puts a step's questions one at a time, so that any page or command can present any step.

A step is run again from its start with the answers so far, and stops at the first that is missing. It
never asks for a choice after a roll: it gives the gang a task instead, so that the roll is logged first.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.results.cells import clean_name
from battlelog_events.formats.text import fold
from battlelog_projections.campaign.dice import Dice, Roller
from battlelog_projections.campaign.entries import Entries
from battlelog_projections.campaign.rules import CampaignRules
from battlelog_projections.campaign.state import Campaign, Fighter, Gang, Item, kit_of
from battlelog_schemas.campaign import LARGEST_AMOUNT, Roll, Task
from battlelog_schemas.errors import BadInput, did_you_mean

T = TypeVar("T")
_STASH = "the stash"
_OTHER = "something else"


class Question(Struct, frozen=True):
    """`options` maps each answer to its label. A roll has its `dice`, and a `hint` on how to type them."""

    key: str
    text: str
    kind: Literal["choice", "text", "number", "roll"]
    options: dict[str, str] = {}
    dice: str | None = None
    hint: str = ""
    answer: str | None = None


class Unanswered(Exception):
    """Stops a step at the question that it has just asked."""


class Form(Entries):
    """One run of a step. With a `roller`, the app rolls whatever dice were not typed."""

    def __init__(
        self,
        campaign: Campaign,
        rules: CampaignRules,
        gang: Gang | None,
        task: Task | None,
        answers: Mapping[str, str],
        roller: Roller | None = None,
    ) -> None:
        super().__init__(campaign, str(campaign.events + 1), task.game if task else None)
        self.rules, self.task, self.answers, self.roller = rules, task, answers, roller
        self.player = gang.player if gang else None
        self.title = task.title if task else ""
        self.keeps_task = False
        self.needs: dict[str, Literal["captured", "casualty"]] = {}
        self.questions: list[Question] = []
        self.rolls: list[Roll] = []
        self.advice: list[str] = []

    @property
    def gang(self) -> Gang:
        if self.player is None:
            raise BadInput("name the player whose gang this is for.")
        return self.campaign.gangs[self.player]

    @property
    def facts(self) -> Mapping[str, str]:
        return self.task.facts if self.task else {}

    @property
    def subject(self) -> Fighter:
        """The fighter whom the task is about."""
        if self.task is None or self.task.fighter is None:
            raise BadInput("this task is about no fighter.")
        return self.campaign.fighters[self.task.fighter]

    def pick(
        self, key: str, text: str, options: Mapping[str, T], notes: Mapping[str, str] | None = None
    ) -> T:
        """Asks for one of the options by its name. `notes` are shown beside the names."""
        if not options:
            raise BadInput(f'there is nothing to choose from for "{text}"')
        notes = notes or {}
        labels = {name: f"{name} ({notes[name]})" if notes.get(name) else name for name in options}
        answer = self._answer(Question(key, text, "choice", labels))
        if (name := next((name for name in options if fold(name) == fold(answer)), None)) is None:
            raise BadInput(f'"{answer[:60]}" is not a choice for {key}.{did_you_mean(answer, options)}')
        return options[name]

    def choose(
        self, key: str, text: str, options: Iterable[str], notes: Mapping[str, str] | None = None
    ) -> str:
        return self.pick(key, text, {option: option for option in options}, notes)

    def agrees(self, key: str, text: str) -> bool:
        return self.pick(key, text, {"yes": True, "no": False})

    def fighter(self, text: str, among: Iterable[Fighter], key: str = "fighter") -> Fighter:
        """Asks for a fighter. Those of other gangs are named with their player."""
        options = {
            each.name if each.player == self.player else f"{each.name} of {each.player}": each
            for each in among
        }
        notes = {name: f"{each.type}, {each.xp} XP, {each.status}" for name, each in options.items()}
        return self.pick(key, text, options, notes)

    def holder(self, key: str, text: str, *, with_kit: bool = False) -> Gang | Fighter:
        """Asks for the stash or one of the gang's fighters."""
        holders: dict[str, Gang | Fighter] = {each.name: each for each in self.gang.living}
        holders[_STASH] = self.gang
        return self.pick(
            key, text, {name: each for name, each in holders.items() if kit_of(each) or not with_kit}
        )

    def item(self, text: str, holder: Gang | Fighter) -> Item:
        items = {item.name: item for item in kit_of(holder)}
        return self.pick("item", text, items, {name: f"worth {item.price}" for name, item in items.items()})

    def casualty(self) -> tuple[Fighter, Fighter | None]:
        """Asks who went out of action in the task's game, and which enemy took them out."""
        campaign = self.campaign
        fallen = {each.id for each in campaign.casualties(self.game)}
        victim = self.fighter(
            "Who went Out of Action?", [each for each in self.gang.living if each.id not in fallen]
        )
        players = campaign.battles[self.game or ""].players.values()
        rivals = [campaign.gangs[player] for player in players if player != self.player]
        enemies = {
            f"{each.name} of {each.player}": each for gang in rivals for each in gang.fighters.values()
        }
        attacker = self.pick("attacker", "Who took them out?", {**enemies, "nobody": None})
        self.title = f"{victim.name} went Out of Action"
        return victim, attacker

    def succumbs(self, needed: int) -> bool:
        """Rolls for the task's fighter, who ended a game seriously injured."""
        failed = self.roll("roll", f"{needed}+ to pull through", "D6") < needed
        self.title = f"{self.subject.name} {'succumbs' if failed else 'pulls through'}"
        return failed

    def skill(self, skills: Sequence[str], unlearnt: Sequence[str], *, chosen: bool) -> str:
        """Asks for a new skill of a set, or rolls until one comes up."""
        if chosen:
            return self.choose("skill", "Which skill?", unlearnt)
        skill, attempt = self.draw("roll", "A random skill", list(skills)), 1
        while skill not in unlearnt:
            attempt += 1
            skill = self.draw(f"roll{attempt}", f"A random skill, again: not {skill}", list(skills))
        return skill

    def purchase(
        self, text: str, buyer: Gang | Fighter, prices: Mapping[str, int], notes: Mapping[str, str]
    ) -> Item:
        """Asks for an item, which need not be a listed one, and pays for it."""
        listed = self.pick(
            "item", text, {**{name: Item(name, cost) for name, cost in prices.items()}, _OTHER: None}, notes
        )
        item = listed or Item(self.text("name", "Its name"), self.number("price", "What does it cost?", 0))
        self.title = f"{item.name} is bought for {buyer.name}"
        self.enter("credits", self.gang, -item.price, why=item.name)
        self.gain_kit(buyer, item)
        return item

    def sale(self) -> Item:
        """Asks for an item to sell, and takes it from its holder."""
        seller = self.holder("from", "Whose kit?", with_kit=True)
        item = self.item("What is sold?", seller)
        self.title = f"{item.name} is sold"
        self.gain_kit(seller, item, -1)
        return item

    def text(self, key: str, text: str) -> str:
        return clean_name(self._answer(Question(key, text, "text")))

    def new_name(self, text: str) -> str:
        name = self.text("name", text)
        if self.gang.named(name):
            raise BadInput(
                f'{self.gang.name} has, or once had, a fighter called "{name}". Give another name.'
            )
        return name

    def number(self, key: str, text: str, least: int = -LARGEST_AMOUNT, most: int = LARGEST_AMOUNT) -> int:
        answer = self._answer(Question(key, text, "number")).strip()
        if not re.fullmatch("[+-]?[0-9]{1,9}", answer) or not least <= int(answer) <= most:
            raise BadInput(f'{key} is a whole number from {least:,} to {most:,}, and not "{answer[:30]}".')
        return int(answer)

    def roll(self, key: str, text: str, written: str) -> int:
        dice = Dice.parse(written)
        if self.roller and not self.answers.get(key, "").strip():
            roll = dice.rolled(text, self.roller)
        else:
            roll = dice.typed(text, self._answer(Question(key, text, "roll", dice=written, hint=dice.hint)))
        self.rolls.append(roll)
        return roll.result

    def draw(self, key: str, text: str, among: list[T]) -> T:
        """Picks at random, by a die with a face for each. With only one there is no roll."""
        return among[self.roll(key, text, f"D{len(among)}") - 1 if len(among) > 1 else 0]

    def _answer(self, question: Question) -> str:
        answer = self.answers.get(question.key, "")
        self.questions.append(replace(question, answer=answer if answer.strip() else None))
        if not answer.strip():
            raise Unanswered
        return answer
