"""A player who enters a written game on the phone's page, by the shortest way that its screen offers."""

import re
from collections import Counter

from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import Step
from battlelog_schemas import events as ev
from benchmarks.scribes import Json
from tests.phone import Phone

_READ = """async () => {
  const { app } = await import("/table/app.js");
  const { selected } = await import("/table/play/board.js");
  const { prompt, next_roll, extras, state } = app.screen;
  const shown = app.page && app.memory.shown;
  const { waiting } = app.memory;
  const main = document.querySelector("main");
  const scrolls = main.scrollHeight > main.clientHeight;
  return { prompt, next_roll, extras, state, waiting, scrolls, selected: !app.page && selected(), ...shown };
}"""
_BUTTONS = """[...document.querySelectorAll("button:enabled")]
  .filter((button) => button.checkVisibility()).map((button) => button.textContent)"""
_BANDS = ("short range", "long range")


def capital(text: object) -> str:
    return str(text)[:1].upper() + str(text)[1:]


def same_weapons(logged: tuple[ev.WeaponUse, ...], shown: list[tuple[str, str | None]]) -> bool:
    """A file may leave out a profile, and name the second of a pair as it does the first."""
    left = [(re.sub(r" \d$", "", weapon), profile) for weapon, profile in shown]
    for use in logged:
        name = re.sub(r" \d$", "", use.weapon)
        match = next((each for each in left if each[0] == name and use.profile in (None, each[1])), None)
        if match is None:
            return False
        left.remove(match)
    return not left


def _uses(action: Json) -> list[tuple[str, str | None]]:
    return [(use["weapon"], use.get("profile")) for use in action.get("weapons", [])]


class Tapper:
    """`spent` sorts the latest step's taps that the targets allow for: `changes` of weapon, range or cover,
    and `moves` that the level does not otherwise log, such as an aim."""

    def __init__(self, phone: Phone) -> None:
        self.phone = phone
        self.spent: Counter[str] = Counter()
        self.scrolled = False

    def look(self) -> Json:
        while True:
            self.phone.settle()
            screen: Json = self.phone.page.evaluate(_READ)
            if not screen.get("waiting"):
                self.scrolled |= screen["scrolls"]
                return screen

    def offers(self, label: str) -> bool:
        self.look()
        return label in self.phone.page.evaluate(_BUTTONS)

    def tap(self, *labels: object, allowed_as: str = "") -> None:
        self.phone.tap(*labels)
        self.spent[allowed_as] += len(labels)

    def press(self, selector: str, text: object) -> None:
        exactly = re.compile(f"^{re.escape(str(text))}$")
        self.phone.settle()
        self.phone.press(self.phone.page.locator(selector).filter(has_text=exactly).first)

    def search(self, label: str) -> None:
        """Types until the wanted item shows. Each key is a tap."""
        for key in label:
            if self.offers(label):
                self.tap(label)
                return
            self.phone.page.keyboard.type(key)
            self.phone.taps += 1
        raise SystemExit(f'The search box does not find "{label}".')

    def go_on(self, label: str) -> None:
        self.tap(*([label] if self.offers(label) else ["Skip", label]))

    def effect(self, effect: ev.EffectDeclared) -> None:
        self.tap("More", "Play a card or a scenario rule")
        self.phone.type(self.phone.page.get_by_label("Its name"), effect.name)
        self.tap(*effect.subjects, *(["This round"] if effect.lasts == "round" else []))
        for key, by in effect.modifiers.items():
            self.tap(*[f"{key} {'+' if by > 0 else '−'}"] * abs(by))
        self.tap("Record it")

    def result(self, result: ev.GameEnded) -> None:
        if not self.phone.page.get_by_role("heading", name="The result").count():
            self.tap("More", "Enter the result")
        label = f"Record: {result.winners[0]} wins"
        self.tap(*([label] if self.offers(label) else [result.winners[0], label]))

    # Actions

    def begin(self, action: ev.Declared) -> None:
        """Taps until the action is stored, or is on the screen with its weapon."""
        whole = " ".join(filter(None, (action.actor, action.verb, action.target)))
        if action.actor is None:
            # The first roll-off of a round opens by itself.
            if self.phone.page.inner_text(".latest").lower().startswith(f"{action.verb}:"):
                self.tap(f"Roll for {action.verb}")
            self.phone.page.wait_for_selector(".face")
        elif self.offers(whole):
            self.tap(whole)
        elif action.actor in self.look()["state"]["sides"]:
            self.tap("More", whole)
        else:
            self._by_fighter(action)
        shown = self.look().get("action")
        if shown and (shown["verb"] != action.verb or not same_weapons(action.weapons, _uses(shown))):
            self._pick_way(action)

    def _by_fighter(self, action: ev.Declared) -> None:
        screen, verb = self.look(), capital(action.verb)
        chosen, models = screen["selected"], screen["state"]["models"]
        if chosen and models[chosen]["side"] != models[action.actor]["side"]:
            self.tap(f"@{chosen}")
        if chosen != action.actor:
            self.tap(f"@{action.actor}")
        if action.target:
            self.tap(f"@{action.target}")
        elif self.offers(verb) and not action.facts:
            self.tap(verb)
        else:
            self.tap("Other action")
            if action.verb == "does":
                self.phone.page.keyboard.type(action.object or "")
                self.phone.taps += len(action.object or "")
                self.tap(f"Does “{action.object}”")
            else:
                self.search(verb)
            if self.offers("No target"):
                self.tap("No target")

    def _pick_way(self, action: ev.Declared) -> None:
        def label(way: Json) -> str:
            weapons = " + ".join(f"{w} ({profile})" if profile else w for w, profile in _uses(way))
            same_verb = way["verb"] == self.look()["action"]["verb"]
            return capital(
                weapons if same_verb and weapons else ": ".join(filter(None, (way["verb"], weapons)))
            )

        ways = [way for way in self.look()["ways"] if way["verb"] == action.verb]
        wanted = next((way for way in ways if same_weapons(action.weapons, _uses(way))), None)
        if not ways:
            raise SystemExit(f"The page does not offer {action}.")
        if self.look()["action"]["verb"] != action.verb and not (wanted and self.offers(label(wanted))):
            self.tap(label(ways[0]), allowed_as="changes")
        if wanted:
            self.tap(label(wanted), allowed_as="changes")
            return
        self.tap("Other…")
        named = [f"{use.weapon} ({use.profile})" if use.profile else use.weapon for use in action.weapons]
        self.tap(f"Only {named[0]}" if named else "No weapon")

    def state_facts(self, action: ev.Declared, band: str | None) -> None:
        if not (shown := self.look().get("action")):
            return
        wanted = {fact.name: fact for fact in action.facts if not fact.names}
        stated = [fact["name"] for fact in shown.get("facts", [])]
        if band and band not in stated and self.offers(capital(band)):
            self.tap(capital(band), allowed_as="changes")
        covered = any(name.endswith("cover") for name in wanted)
        for name in stated:
            if name not in (*wanted, *_BANDS) and not (covered and name.endswith("cover")):
                self.tap(capital(name), allowed_as="changes")
        for name, fact in wanted.items():
            if fact.numbers:
                self.tap(f"{capital(name)}…", f"{fact.numbers[0]:g}")
            elif name not in stated and self.offers(capital(name)):
                self.tap(capital(name), allowed_as="changes" * name.endswith("cover"))
            elif name not in stated:
                self.tap("Other…")
                self.search(capital(name))

    def state_moves(self, action: ev.Declared, before: GameState, *, aimed: bool) -> None:
        """Says what unlogged moves have changed, where the page asks."""
        stood = f"{action.target} is no longer pinned"
        if action.target and before.models[action.target].status == "active" and self.offers(stood):
            self.tap(stood, allowed_as="moves")
        if aimed:
            self.tap("Aimed", allowed_as="moves")

    def roll(self, step: Step) -> None:
        """Enters a step's dice, and answers whatever else is asked."""
        action, rolls = step.marker, list(step.rolls)
        assert isinstance(action, ev.Declared)
        caught = [name for fact in action.facts for name in fact.names]
        while True:
            screen = self.look()
            prompt = screen["prompt"] or {"type": "draft"}
            if name := next(
                (n for n in caught for e in screen["extras"] if e["pressing"] and n in e["options"]), None
            ):
                caught.remove(name)
                self.press(".names button", name)
            elif prompt["type"] == "draft":
                self.tap("Record it")
            elif prompt["type"] == "choice":
                self.tap(capital(prompt["labels"][self._choice(prompt, rolls)]))
            elif prompt["type"] == "roll" and self._answer(screen, rolls):
                continue
            elif not self._add_roll(screen, rolls):
                if prompt["type"] == "roll":
                    raise SystemExit(f"The page asks for a {prompt['purpose']} roll that {action} lacks.")
                return

    def _choice(self, prompt: Json, rolls: list[ev.Rolled]) -> int:
        if prompt["topic"].endswith("to commit"):
            return int(prompt["options"].index(str(len(rolls))))
        return 0

    def _answer(self, screen: Json, rolls: list[ev.Rolled]) -> bool:
        def fitting(wanted: Json) -> list[ev.Rolled]:
            names = (wanted["logged_as"], wanted["about"], wanted["by"])
            alike = [roll for roll in rolls if roll.purpose == wanted["purpose"]]
            return [roll for roll in alike if roll.about in names] or [r for r in alike if r.about is None]

        prompt = screen["prompt"]
        if screen["next_roll"] and fitting(prompt):
            rolls.remove(optional := fitting(prompt)[0])
            if not isinstance(optional.faces[0], int):
                self.press(".optional button", capital(optional.faces[0]))
                return True
            prompt = screen["next_roll"]
        if not (found := fitting(prompt)[: prompt["batch"]]):
            if prompt["decline"]:
                self.tap("Not rolled")
            return bool(prompt["decline"])
        if prompt["batch"] > 6:
            self._count_faces([roll.faces[0] for roll in found])
        for roll in found:
            rolls.remove(roll)
            if roll.first:
                self._faces(roll.first)
                self.look()
                self.phone.press(self.phone.page.get_by_role("button", name=re.compile("^Re-roll")))
            if prompt["batch"] <= 6:
                self._faces(roll.faces)
        return True

    def _count_faces(self, faces: list[ev.Face]) -> None:
        for face in range(6, 1, -1):
            self.press(".count", faces.count(face))
            if face == min(faces):
                return

    def _faces(self, faces: tuple[ev.Face, ...]) -> None:
        self.press(".face", capital(faces[0]) if len(faces) == 1 else sum(map(int, faces)))

    def _add_roll(self, screen: Json, rolls: list[ev.Rolled]) -> bool:
        """Adds a roll that the page cannot know to be due. Dice that change nothing are left."""
        for roll in (roll for roll in rolls if roll.purpose not in ("injury", "firepower")):
            for extra in (extra for extra in screen["extras"] if extra["legal"]):
                if extra["topic"] == f"{roll.purpose} roll for" and roll.about in extra["options"]:
                    option = roll.about
                elif extra["topic"] == "add":
                    option = next((o for o in extra["options"] if o.startswith(f"{roll.purpose} roll")), None)
                else:
                    continue
                if option and extra["pressing"]:
                    self.press(".names button", option)
                elif option:
                    self.tap("Add a roll…" if self.offers("Add a roll…") else "Who else?")
                    if len(extra["options"]) > 1:
                        self.press("summary", capital(f"{extra['topic']}…"))
                        self.tap(option if option == roll.about else capital(option))
                    else:
                        self.tap(capital(f"{extra['topic']} {option}"))
                if option:
                    return True
        return False

    def casualties(self, action: ev.Declared, changes: dict[str, str]) -> None:
        self.begin(action)
        subject = action.target or action.actor
        first = changes.get(subject or "")
        if first:
            self.tap(capital(first))
        else:
            self.tap("Something else", "Nothing: it missed")
        for name, status in changes.items():
            if name != subject:
                self.tap("Another casualty…", f"@{name}", capital(status))
