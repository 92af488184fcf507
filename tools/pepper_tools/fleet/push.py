"""`pepper-app fleet push`: shows what each shop would change, and then changes it."""

import json
import sys
from argparse import Namespace
from collections import defaultdict
from functools import partial
from typing import IO, Any

from filelock import FileLock, Timeout

from pepper_app.cli.options import print_json
from pepper_app.errors import UserError
from pepper_tools.fleet.fleet_file import Fleet, Shop
from pepper_tools.fleet.link import Failed, Refused, ask, on_each
from pepper_tools.fleet.outbox import Batch, Outbox

Answers = dict[Shop, dict[str, Any] | Failed]
OUTCOMES = {
    "changed": "Took it",
    "unchanged": "Had it already",
    "waiting": "Will get it at the next push",
    "refused": "Refused it, and changed nothing",
}


def push(options: Namespace) -> int:
    fleet = Fleet.read(options.fleet, options.only)
    fleet.outbox.mkdir(exist_ok=True)
    try:
        with FileLock(fleet.outbox / "lock", timeout=0):
            outbox = Outbox(fleet.outbox)
            try:
                answers = _push(fleet.shops, outbox, options, sys.stderr if options.json else sys.stdout)
            finally:
                outbox.sweep()
    except Timeout as error:
        raise UserError("Another push to this fleet is under way. Wait until it has ended.") from error
    if options.json:
        print_json({"shops": [_as_json(shop, answer) for shop, answer in answers.items()]})
    return int(any(isinstance(answer, Failed) for answer in answers.values()))


def _push(shops: list[Shop], outbox: Outbox, options: Namespace, out: IO[str]) -> Answers:
    new = outbox.take_in(options.files, _fields(options))
    if options.anew:
        outbox.waiting = {
            name: one for name, one in outbox.waiting.items() if name not in {shop.name for shop in shops}
        }
    earlier = dict(outbox.waiting)
    batches = {shop: batch for shop in shops if (batch := earlier.get(shop.name, Batch()).then(new)).files}
    if not batches:
        outbox.save()
        print("No shop is waiting for anything.", file=out)
        return {}
    bodies = {key: outbox.encode(batch) for key, batch in {repr(one): one for one in batches.values()}.items()}

    def send(path: str, shop: Shop) -> dict[str, Any]:
        return ask(shop, path, options.patience, *bodies[repr(batches[shop])])

    answers: Answers = on_each([*batches], partial(send, "batch?preview=1"))
    _print_changes(answers, out)
    outcomes = {shop: _outcome(answer) for shop, answer in answers.items()}
    if "refused" in outcomes.values() and not {"changed", "unchanged"} & {*outcomes.values()}:
        mend = "Mend them, or drop those that wait from earlier with --anew." if earlier else "Mend them."
        raise UserError(f"No shop would take these files, so nothing was changed. {mend}")
    if not (options.yes or {"changed", "waiting"}.isdisjoint(outcomes.values()) or _is_confirmed()):
        raise UserError("Nothing was changed. To apply these changes, add --yes.")

    # Noted before anything is sent, so that a push that is cut short carries on at the next.
    outbox.waiting |= {shop.name: batch for shop, batch in batches.items() if outcomes[shop] != "refused"}
    outbox.save()
    applied = on_each([shop for shop in batches if outcomes[shop] == "changed"], partial(send, "batch"))
    _print_changes({shop: answer for shop, answer in applied.items() if isinstance(answer, Failed)}, out)
    answers |= applied
    for shop, answer in answers.items():
        if not isinstance(answer, Failed):
            del outbox.waiting[shop.name]
    outbox.save()
    for outcome, words in OUTCOMES.items():
        if names := [shop.name for shop, answer in answers.items() if _outcome(answer) == outcome]:
            print(f"{words} ({len(names)}): {', '.join(names)}", file=out)
    return answers


def _fields(options: Namespace) -> dict[str, str]:
    columns = {heading: meaning for heading, _, meaning in (one.rpartition("=") for one in options.column or ())}
    if "" in columns:
        raise UserError("Give --column a heading and its meaning, as in 'PV TTC=price'.")
    fields = {"columns": json.dumps(columns) if columns else None, "encoding": options.encoding}
    return {name: value for name, value in fields.items() if value}


def _is_confirmed() -> bool:
    if not sys.stdin.isatty():
        return False
    print("Apply these changes? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _outcome(answer: dict[str, Any] | Failed) -> str:
    if isinstance(answer, Failed):
        return "refused" if isinstance(answer, Refused) else "waiting"
    return "changed" if answer["changed"] else "unchanged"


def _as_json(shop: Shop, answer: dict[str, Any] | Failed) -> dict[str, Any]:
    details = {"error": str(answer)} if isinstance(answer, Failed) else answer
    return {"name": shop.name, "outcome": _outcome(answer), **details}


def _print_changes(answers: Answers, out: IO[str]) -> None:
    """Each change is said once, under all the shops that it is true of."""
    shops_by_line, lines_by_shops = defaultdict(list), defaultdict(list)
    for shop, answer in answers.items():
        for line in dict.fromkeys(_lines(answer)):
            shops_by_line[line].append(shop.name)
    for line, names in shops_by_line.items():
        lines_by_shops[tuple(names)].append(line)
    for shops, lines in sorted(lines_by_shops.items(), key=lambda item: -len(item[0])):
        print(f"{', '.join(shops)}:", *lines, sep="\n    ", end="\n\n", file=out, flush=True)


def _lines(answer: dict[str, Any] | Failed) -> list[str]:
    if isinstance(answer, Failed):
        return [f"Refused: {answer}" if isinstance(answer, Refused) else str(answer)]
    if not answer["changed"]:
        return ["Nothing changes.", *_cautions(answer)]
    lines = (
        ["The list becomes {file}, with {count} products.".format(**answer["catalogue"])] if answer["catalogue"] else []
    )
    for change in answer["products"]:
        was, now = ("none" if change[key] in (None, "") else change[key] for key in ("was", "now"))
        lines.append(f"{change['name']}, {change['field'].replace('_', ' ')}: {was} -> {now}")
    lines += [f"The behaviour {name} changes." for name in answer["behaviours"]]
    return lines + [f"{name} gets a new picture." for name in answer["pictures"]] + _cautions(answer)


def _cautions(answer: dict[str, Any]) -> list[str]:
    unmatched = [f"No product takes the picture {name}." for name in answer["unmatched"]]
    return unmatched + [f"Warning: {warning}" for warning in answer["warnings"]]
