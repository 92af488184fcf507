"""Reads a behaviour's YAML file, and says by line what is wrong with it."""

from collections.abc import Iterable

from pepper_app.catalogue.product import OWN_FIELDS
from pepper_app.site import behaviour as model
from pepper_app.site.behaviour import FIELD, RUNNER_UP_FIELDS, Behaviour, Step, Text, Trigger
from pepper_app.site.setting import Setting, did_you_mean
from pepper_app.states import State
from pepper_app.text import field_name

TRIGGERS = ("state", "object", "unsure", "visitor", "tap", "idle", "event")
GROUPS = ("each", "any", "if_followed", "if_not_followed")
STEPS = ("say", "look", "point", "show", "leds", "wait", "run", "raise", *GROUPS)
MOST_STEPS = 200
COLOURS = {
    "white": 0xFFFFFF,
    "red": 0xFF0000,
    "green": 0x00FF00,
    "blue": 0x0000FF,
    "yellow": 0xFFFF00,
    "magenta": 0xFF00FF,
    "cyan": 0x00FFFF,
}


class BehaviourParser:
    """For one site: `objects` are the case-folded names that its behaviours may use, and `columns` its catalogue's."""

    def __init__(self, language: str, objects: set[str], columns: Iterable[str]) -> None:
        self._language, self._objects = language, sorted(objects)
        self._fields = list(dict.fromkeys([*OWN_FIELDS, *RUNNER_UP_FIELDS, *columns]))
        self._count = 0

    def parse(self, name: str, file: Setting) -> Behaviour:
        keys = file.fields(["when", "steps"], ["priority", "cooldown", "once_per_visit", "uninterrupted"])
        kind, cue = _one_of(keys["when"], TRIGGERS)
        self._count = 0
        steps = self._steps(keys["steps"])
        needs_product = any(map(_needs_product, steps))
        if needs_product and kind in ("idle", "event", "visitor"):
            raise keys["steps"].mistake(f"the {kind} trigger brings no product. Put those steps under `any` or `each`.")
        return Behaviour(
            name,
            self._trigger(kind, cue),
            steps,
            keys["priority"].number(0, 100, "a priority") if "priority" in keys else 1,
            keys["cooldown"].number(0, 86_400, "seconds") if "cooldown" in keys else 0,
            "once_per_visit" in keys and keys["once_per_visit"].flag(),
            needs_product,
            "uninterrupted" in keys and keys["uninterrupted"].flag(),
        )

    def _trigger(self, kind: str, cue: Setting) -> Trigger:
        match kind:
            case "state":
                return model.OnState(State(cue.choice(list(State))))
            case "object":
                return model.OnObject(self._object(cue, "any"))
            case "unsure":
                return model.OnUnsure(cue.choice(["question", "guess"]))
            case "visitor":
                cue.choice(["lingers"])
                return model.OnLinger()
            case "tap":
                return model.OnTap(self._text(cue).template)
            case "idle":
                return model.OnIdle(cue.number(1, 86_400, "seconds"))
        return model.OnEvent(cue.text())

    def _steps(self, setting: Setting) -> tuple[Step, ...]:
        steps = []
        for entry in setting.items("a step"):
            self._count += 1
            if self._count > MOST_STEPS:
                raise entry.mistake(f"a behaviour may have {MOST_STEPS} steps. Split it.")
            steps.append(self._step(*_one_of(entry, STEPS)))
        return tuple(steps)

    def _step(self, kind: str, value: Setting) -> Step:
        match kind:
            case "say":
                return model.Say(self._text(value))
            case "look":
                name = self._object(value, "product", "visitor")
                return model.LookAtVisitor() if name == "visitor" else model.Look(name)
            case "point":
                return model.Point(self._object(value, "product"))
            case "show" if value.node.value == "both":
                return model.ShowBoth()
            case "show":
                return model.Show(None if value.node.value == "product" else self._text(value))
            case "leds":
                return model.LightEyes(COLOURS[value.choice(COLOURS)])
            case "wait":
                return model.Wait(value.number(0, 600, "seconds"))
            case "run":
                return model.RunInstalled(value.text())
            case "raise":
                return model.RaiseEvent(value.text())
            case "each":
                return model.ForEachObject(self._steps(value))
            case "any":
                return model.ForNextObject(self._steps(value))
        return model.IfFollowed(kind == "if_followed", self._steps(value))

    def _object(self, value: Setting, placeholder: str, *other_words: str) -> str | None:
        """An object's name, or None for the word that stands in for one."""
        name = value.choice([placeholder, *other_words, *self._objects])
        return None if name == placeholder else name

    def _text(self, value: Setting) -> Text:
        wanted = self._language.lower()
        versions = value.entries() if value.is_mapping else {wanted: value}
        if not versions:
            raise value.mistake(f"{value.name} is empty. Write its text.")
        for version in versions.values():
            for field in FIELD.findall(version.text()):
                if field_name(field) not in self._fields:
                    raise version.mistake(f"{{{field}}} is no product field. {did_you_mean(field, self._fields)}")
        if wanted in versions:
            return Text(versions[wanted].text(), self._language)
        language, first = next(iter(versions.items()))
        return Text(first.text(), language.title())


def _one_of(setting: Setting, kinds: tuple[str, ...]) -> tuple[str, Setting]:
    found = setting.fields(optional=kinds)
    if len(found) != 1:
        raise setting.mistake(f"{setting.name} needs exactly one of {', '.join(kinds)}.")
    return next(iter(found.items()))


def _needs_product(step: Step) -> bool:
    """Whether the trigger must bring one. `each` and `any` bring their own."""
    match step:
        case model.Look(None) | model.Point(None) | model.Show(None) | model.ShowBoth() | model.IfFollowed():
            return True
        case model.Say(text) | model.Show(Text() as text):
            return bool(FIELD.search(text.template))
    return False
