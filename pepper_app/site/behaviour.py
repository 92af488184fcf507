"""Behaviours, which are data: a trigger and a list of steps. docs/behaviours.md has the format."""

import re
from dataclasses import dataclass
from typing import Any

from pepper_app.site.catalogue import Product
from pepper_app.site.setting import Setting
from pepper_app.states import State

TRIGGERS = ("state", "object", "tap", "idle", "event")
COLOURS = {
    "white": 0xFFFFFF,
    "red": 0xFF0000,
    "green": 0xFF00,
    "blue": 0xFF,
    "yellow": 0xFFFF00,
    "magenta": 0xFF00FF,
    "cyan": 0xFFFF,
}
FIELD = re.compile(r"\{([^{}]*)\}")
FIELDS = ("name", "price", "description")
GROUPS = ("each", "any", "if_followed", "if_not_followed")
STEPS = ("say", "look", "point", "show", "leds", "wait", "run", "raise", *GROUPS)
MOST_STEPS = 200


@dataclass(frozen=True)
class Text:
    """In the site's language if it was written in it, or else in the first that it has."""

    template: str
    language: str

    def about(self, product: Product | None) -> str:
        """One pass, so braces in a product's own text stay text."""
        return FIELD.sub(lambda field: getattr(product, field[1], ""), self.template)


@dataclass(frozen=True)
class Step:
    kind: str
    value: Any


@dataclass(frozen=True)
class Behaviour:
    name: str
    trigger: str
    cue: Any  # what the trigger waits for; a tile's label for a tap
    steps: tuple[Step, ...]
    priority: float
    cooldown: float
    once_per_visit: bool
    needs_product: bool


class BehaviourReader:
    def __init__(self, language: str, objects: set[str]) -> None:
        self._language, self._objects = language, objects

    def read(self, name: str, file: Setting) -> Behaviour:
        keys = file.fields(["when", "steps"], ["priority", "cooldown", "once_per_visit"])
        trigger, cue = self._one_of(keys["when"], TRIGGERS)
        self._count, self._needs_product = 0, False
        steps = self._steps(keys["steps"], has_product=False)
        if self._needs_product and trigger in ("idle", "event"):
            raise keys["steps"].mistake(
                f"an {trigger} trigger brings no product. Put those steps under `any` or `each`."
            )
        return Behaviour(
            name,
            trigger,
            self._cue(trigger, cue),
            steps,
            keys["priority"].number(0, 100, "a priority") if "priority" in keys else 1,
            keys["cooldown"].number(0, 86_400, "seconds") if "cooldown" in keys else 0,
            "once_per_visit" in keys and keys["once_per_visit"].flag(),
            self._needs_product,
        )

    @staticmethod
    def _one_of(setting: Setting, kinds: tuple[str, ...]) -> tuple[str, Setting]:
        found = setting.fields(optional=kinds)
        if len(found) != 1:
            raise setting.mistake(f"{setting.name} needs exactly one of {', '.join(kinds)}.")
        return next(iter(found.items()))

    def _cue(self, trigger: str, cue: Setting) -> Any:
        match trigger:
            case "state":
                return cue.choice(list(State))
            case "object":
                return cue.choice(["any", *sorted(self._objects)])
            case "tap":
                return self._text(cue).template
            case "idle":
                return cue.number(1, 86_400, "seconds")
        return cue.text()

    def _steps(self, setting: Setting, has_product: bool) -> tuple[Step, ...]:
        steps = []
        for entry in setting.items("a step"):
            self._count += 1
            if self._count > MOST_STEPS:
                raise entry.mistake(f"a behaviour may have {MOST_STEPS} steps. Split it.")
            kind, value = self._one_of(entry, STEPS)
            steps.append(step := Step(kind, self._value(kind, value, has_product)))
            text = step.value.template if isinstance(step.value, Text) else ""
            about_a_product = step.value == "product" or kind.endswith("followed") or bool(FIELD.search(text))
            self._needs_product |= about_a_product and not has_product
        return tuple(steps)

    def _value(self, kind: str, value: Setting, has_product: bool) -> Any:
        match kind:
            case "say":
                return self._text(value)
            case "look":
                return value.choice(["product", "visitor", *sorted(self._objects)])
            case "point":
                return value.choice(["product", *sorted(self._objects)])
            case "show":
                return "product" if value.node.value == "product" else self._text(value)
            case "leds":
                return COLOURS[value.choice(COLOURS)]
            case "wait":
                return value.number(0, 600, "seconds")
            case "run" | "raise":
                return value.text()
        return self._steps(value, has_product or kind in ("each", "any"))

    def _text(self, value: Setting) -> Text:
        versions = value.entries() if value.is_mapping else {self._language.lower(): value}
        if not versions:
            raise value.mistake(f"{value.name} is empty. Write its text.")
        for version in versions.values():
            for field in FIELD.findall(version.text()):
                if field not in FIELDS:
                    raise version.mistake(f"{{{field}}} is no product field. Use {{{'}, {'.join(FIELDS)}}}.")
        language = self._language.lower() if self._language.lower() in versions else next(iter(versions))
        return Text(
            versions[language].text(), self._language if language == self._language.lower() else language.title()
        )
