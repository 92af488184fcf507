"""Reads a behaviour's YAML file, and says by line what is wrong with it."""

from collections.abc import Iterable
from dataclasses import dataclass

from pepper_app.catalogue.product import OWN_FIELDS
from pepper_app.languages import LANGUAGES
from pepper_app.site.actions import ACTIONS, COLOURS, Action, Target
from pepper_app.site.behaviour import CONDITIONS, Behaviour, If, Repeat, Step, Trigger
from pepper_app.site.setting import Setting, did_you_mean
from pepper_app.site.wording import FIELD, FIELDS, Text
from pepper_app.states import State
from pepper_app.text import field_name
from pepper_app.translation import catalogue

CUES: dict[str, list[str]] = {
    "state": list(State),
    "unsure": ["question", "guess", "group", "unanswered", "lost"],
    "visitor": ["lingers", "keeps looking", "returns", "compares", "leaves"],
    "stock": ["out"],
}
TRIGGERS = (*CUES, "object", "heard", "tap", "idle", "event")
WITH_NO_PRODUCT = ("idle", "event", "lingers", "leaves")
GROUPS = ("each", "any", *(f"{start}_{condition}" for condition in CONDITIONS for start in ("if", "if_not")))
# The actions that interaction/ adds are for scripts alone.
STEPS = {
    "leds" if name == "light" else name: one for name, one in ACTIONS.items() if one.__module__ == Action.__module__
}
MOST_STEPS, MOST_VARIANTS = 200, 8


class BehaviourParser:
    """For one site: `objects` are the case-folded names that its behaviours may use, and `columns` its catalogue's."""

    def __init__(self, language: str, objects: set[str], columns: Iterable[str]) -> None:
        self.language, self.objects = language, sorted(objects)
        self._fields = list(dict.fromkeys([*OWN_FIELDS, *FIELDS, *columns]))
        self._count = 0

    def parse(self, name: str, file: Setting) -> Behaviour:
        keys = file.fields(["when"], ["steps", "variants", "priority", "cooldown", "once_per_visit", "uninterrupted"])
        if ("steps" in keys) == ("variants" in keys):
            raise file.mistake("a behaviour needs either 'steps' or 'variants'. Give one of them.")
        lists = keys["variants"].entries() if "variants" in keys else {"": keys["steps"]}
        if "variants" in keys and not 2 <= len(lists) <= MOST_VARIANTS:
            raise keys["variants"].mistake(f"give 2 to {MOST_VARIANTS} variants, each with a name and its steps.")
        self._count = 0
        variants = {variant: self._steps(steps) for variant, steps in lists.items()}
        trigger, language = self._trigger(*_one_of(keys["when"], TRIGGERS))
        needs_product = any(_needs_product(step) for steps in variants.values() for step in steps)
        if needs_product and (
            trigger.kind in WITH_NO_PRODUCT or (trigger.kind == "visitor" and trigger.cue in WITH_NO_PRODUCT)
        ):
            mend = "Put those steps under `any` or `each`."
            raise next(iter(lists.values())).mistake(f"the {trigger.kind} trigger brings no product. {mend}")
        return Behaviour(
            name,
            trigger,
            variants,
            keys["priority"].number(0, 100, "a priority") if "priority" in keys else 1,
            keys["cooldown"].number(0, 86_400, "seconds") if "cooldown" in keys else 0,
            "once_per_visit" in keys and keys["once_per_visit"].flag(),
            needs_product,
            "uninterrupted" in keys and keys["uninterrupted"].flag(),
            language,
            file.node.end_mark.buffer.rstrip("\0") if file.node.end_mark.buffer else "",
        )

    def text(self, value: Setting) -> Text:
        """A language that the behaviour lacks comes from the shipped translations of its English, if they have it."""
        wanted = self.language.lower()
        versions = value.entries() if value.is_mapping else {wanted: value}
        if not versions:
            raise value.mistake(f"{value.name} is empty. Write its text.")
        for version in versions.values():
            for field in FIELD.findall(version.text()):
                if field_name(field) not in self._fields:
                    raise version.mistake(f"{{{field}}} is no product field. {did_you_mean(field, self._fields)}")
        if wanted in versions:
            return Text(versions[wanted].text(), self.language)
        if "english" in versions and (
            known := catalogue(LANGUAGES[self.language].code).get(versions["english"].text())
        ):
            return Text(known, self.language)
        language, first = next(iter(versions.items()))
        return Text(first.text(), language.title())

    def _trigger(self, kind: str, cue: Setting) -> tuple[Trigger, str]:
        if kind in ("tap", "heard"):
            text = self.text(cue)
            phrases = tuple(filter(None, map(str.strip, text.template.split("|"))))
            return Trigger(kind, text.template if kind == "tap" else phrases), text.language
        if kind == "idle":
            return Trigger(kind, cue.number(1, 86_400, "seconds")), self.language
        return Trigger(
            kind, cue.text() if kind == "event" else cue.choice(CUES.get(kind, ["any", *self.objects]))
        ), self.language

    def _steps(self, setting: Setting) -> tuple[Step, ...]:
        steps: list[Step] = []
        for entry in setting.items("a step"):
            self._count += 1
            if self._count > MOST_STEPS:
                raise entry.mistake(f"a behaviour may have {MOST_STEPS} steps. Split it.")
            kind, value = _one_of(entry, (*STEPS, *GROUPS))
            if kind in STEPS:
                steps.append(STEPS[kind].read(_StepValue(value, self)))
            elif kind in ("each", "any"):
                steps.append(Repeat(kind == "each", self._steps(value)))
            else:
                condition = kind.removeprefix("if_").removeprefix("not_")
                steps.append(If(condition, not kind.startswith("if_not_"), self._steps(value)))
        return tuple(steps)


@dataclass(frozen=True)
class _StepValue:
    """A step's one value, as an action's arguments."""

    value: Setting
    parser: BehaviourParser

    def is_word(self, word: str) -> bool:
        return isinstance(self.value.node.value, str) and self.value.node.value.strip().casefold() == word

    def text(self, name: str) -> str:
        return self.value.text()

    def words(self, name: str) -> Text:
        return self.parser.text(self.value)

    def target(self) -> Target:
        name = self.value.choice(["product", *self.parser.objects])
        return Target(None if name == "product" else name)

    def colour(self) -> int:
        return COLOURS[self.value.choice(COLOURS)]

    def seconds(self, most: float) -> float:
        return self.value.number(0, most, "seconds")

    def option(self, name: str, lowest: float, highest: float) -> None:
        return None

    def flag(self, name: str) -> bool:
        return False


def _one_of(setting: Setting, kinds: tuple[str, ...]) -> tuple[str, Setting]:
    found = setting.fields(optional=kinds)
    if len(found) != 1:
        raise setting.mistake(f"{setting.name} needs exactly one of {', '.join(kinds)}.")
    return next(iter(found.items()))


def _needs_product(step: Step) -> bool:
    """Whether the trigger must bring one. `each` and `any` bring their own."""
    if isinstance(step, If):
        return step.condition == "followed" or any(map(_needs_product, step.steps))
    return isinstance(step, Action) and step.needs_a_product
