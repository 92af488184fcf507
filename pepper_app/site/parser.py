"""Reads a site file. docs/sites.md has the format."""

import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from importlib.resources import files
from pathlib import Path

from pepper_app.catalogue.columns import SINGLE, UNUSED
from pepper_app.catalogue.encoding import code_page_named
from pepper_app.catalogue.headings import MEANINGS, TRANSLATED
from pepper_app.catalogue.prices import Pricer
from pepper_app.catalogue.reader import Catalogue, read_catalogue
from pepper_app.errors import UserError
from pepper_app.geometry import Intrinsics
from pepper_app.languages import ENGLISH, LANGUAGES, Language
from pepper_app.messages import phrase
from pepper_app.site.behaviour_parser import BehaviourParser
from pepper_app.site.display import entry_name, overrides, placed_objects
from pepper_app.site.folder import Folder
from pepper_app.site.history import without_upload_folder
from pepper_app.site.hours import Hours
from pepper_app.site.model import FORMAT, Site, Timing, Translation
from pepper_app.site.pictures import find_picture, look_for_picture, picture_fault
from pepper_app.site.products import Products
from pepper_app.site.setting import REACH, Setting, did_you_mean
from pepper_app.site.store import Store
from pepper_app.site.time_zone import read_time_zone
from pepper_app.text import field_name, name_key

SHIPPED = Path(str(files("pepper_app.behaviors")))
EXAMPLES = SHIPPED / "sites"
MOST_BEHAVIOURS = 100
# All that deciding uses.
LAYOUT_KEYS = ("format", "objects", "table", "visitor", "timing", "camera", "follow_unlisted", "require_eye_contact")
PRODUCT_KEYS = ("catalogue", "columns", "encoding", "off_display", "pictures", "currency", "card", "groups")
STORE_KEYS = ("name", "logo", "colour", "contact", "hours", "timezone", "retention_days")
VOICE_KEYS = ("language", "tablet", "behaviours", "listen")
KEYS = (*LAYOUT_KEYS, *PRODUCT_KEYS, *STORE_KEYS, *VOICE_KEYS)

Keys = dict[str, Setting]


def find_site(source: str | Path) -> Path:
    """The path of a site file. `source` may also be the name of a shipped example."""
    examples = {path.stem: path for path in sorted(EXAMPLES.glob("*.yaml"))}
    path = Path(source) if Path(source).is_file() else examples.get(str(source))
    if path is None:
        raise UserError(f"There is no site file {source}. Check the path, or name an example: {', '.join(examples)}.")
    return path


def shipped_behaviours() -> dict[str, Path]:
    """A site that lists no behaviours has all of these."""
    return {path.stem: path for path in sorted(SHIPPED.glob("*.yaml"))}


def load_site(source: str | Path) -> Site:
    return parse_site(Setting.read(find_site(source)))


def parse_site(file: Setting, folder: Folder | None = None) -> Site:
    """Every site goes through here: from a file, from the staff page's editor, or from a recording."""
    folder, keys = folder or Folder(file.path.parent), file.fields(optional=KEYS)
    if "format" in keys and keys["format"].text() not in map(str, range(1, FORMAT + 1)):
        raise keys["format"].mistake(f"this pepper-app reads formats up to {FORMAT}. Upgrade it.")
    if not keys.keys() & {"objects", "catalogue"}:
        raise file.mistake("the file has no 'objects'. Add it, or a 'catalogue'.")
    language, entries, currency = _language(keys), _items(keys, "objects", phrase("an object")), _text(keys, "currency")
    timezone = read_time_zone(keys["timezone"]) if "timezone" in keys else None
    columns, encoding, catalogue = _columns(keys), _encoding(keys), Catalogue()
    if "catalogue" in keys:
        path, placed = _beside(keys["catalogue"], folder), [entry_name(entry) for entry in entries]
        catalogue = _with_names(read_catalogue(path, columns, encoding, language.code_page, placed))
    off_display = tuple(name_key(item.text()) for item in _items(keys, "off_display", "a product"))
    objects = placed_objects(entries, catalogue, off_display)
    pictures = keys["pictures"].entries().values() if "pictures" in keys else ()
    picture_files = {name_key(file.name): file.text() for file in pictures}
    groups, behaviours = _groups(keys), _behaviour_files(keys, folder)
    pricer = Pricer(catalogue, language, currency, timezone, folder.clock)
    products = Products(catalogue, pricer, language, folder, picture_files, groups)

    def translation(into: Language) -> Translation:
        parser = BehaviourParser(into.name, {thing.name.casefold() for thing in objects.values()}, catalogue.headings)
        return Translation(
            {thing.name: products.named(thing.name, into) for thing in objects.values()},
            tuple(parser.parse(without_upload_folder(name), file) for name, file in behaviours.items()),
            _tablet_texts(keys, into, language),
        )

    translations = {one.name: translation(one) for one in _languages(language, catalogue)}
    card = tuple(field_name(item.text()) for item in _items(keys, "card", "a column"))
    beyond_the_objects = round(max([0.9] + [thing.position[0] + 0.45 for thing in objects.values()]), 3), 0.0
    site = Site(
        objects=tuple(objects.values()),
        table_height=keys["table"].fields(["height"])["height"].number(0, 2, "metres") if "table" in keys else None,
        visitor=tuple(keys["visitor"].numbers("metres", x=REACH, y=REACH)) if "visitor" in keys else beyond_the_objects,
        timing=Timing(**_numbers(keys.get("timing"), asdict(Timing()), 0.1, 10, phrase("seconds"))),
        camera=Intrinsics(**_numbers(keys.get("camera"), asdict(Intrinsics.pepper()), 150, 1500, "pixels at 640x480")),
        **vars(translations[language.name]),
        translations=translations,
        catalogue=catalogue,
        behaviour_files=tuple(behaviours),
        folder=folder.path,
        language=language.name,
        hours=Hours.read(keys["hours"]) if "hours" in keys else None,
        follow_unlisted="follow_unlisted" in keys and keys["follow_unlisted"].flag(),
        require_eye_contact="require_eye_contact" in keys and keys["require_eye_contact"].flag(),
        timezone=timezone,
        store=_store(keys, folder),
        currency=currency,
        card=card,
        card_headings={name: heading for name, heading in catalogue.headings.items() if name in card},
        columns=columns,
        encoding=encoding,
        listen="listen" in keys and keys["listen"].flag(),
        groups=groups,
        retention_days=_retention_days(keys),
        files={key: keys[key].text() for key in ("catalogue", "logo") if key in keys},
        pictures=picture_files,
        off_display=off_display,
    )
    return replace(site, doubts=(*_doubts(site), *overrides(entries, catalogue), *products.doubts(site.products)))


def _text(keys: Keys, name: str) -> str | None:
    return keys[name].text() if name in keys else None


def _items(keys: Keys, name: str, each: str) -> list[Setting]:
    return keys[name].items(each) if name in keys else []


def _beside(setting: Setting, folder: Folder) -> Path:
    if path := folder.find(setting.text()):
        return path
    raise setting.mistake(
        f"there is no file '{setting.text()}' in the site's folder. Check the name, or move it there."
    )


def _numbers(section: Setting | None, defaults: dict, lowest: float, highest: float, unit: str) -> dict[str, float]:
    given = section.fields(optional=defaults) if section else {}
    return defaults | {name: value.number(lowest, highest, unit) for name, value in given.items()}


def _language(keys: Keys) -> Language:
    if "language" not in keys:
        return ENGLISH
    typed = keys["language"].text()
    for language in LANGUAGES.values():
        if typed.casefold() in map(str.casefold, (language.name, language.code, language.own_name)):
            return language
    raise keys["language"].mistake(f"Pepper has no language '{typed}'. {did_you_mean(typed.title(), LANGUAGES)}")


def _languages(own: Language, catalogue: Catalogue) -> list[Language]:
    def is_listed(language: Language) -> bool:
        return any(f"{text}_{language.tag}" in catalogue.columns.used for text in TRANSLATED)

    return [own, *(one for one in LANGUAGES.values() if one != own and (one.is_translated or is_listed(one)))]


def _tablet_texts(keys: Keys, language: Language, own: Language) -> dict[str, str]:
    """A text is in the site's `own` language, or has a version for each."""
    english, texts = ENGLISH.tablet_texts, language.tablet_texts
    for key, text in (keys["tablet"].fields(optional=english) if "tablet" in keys else {}).items():
        versions = (
            text.fields(optional=list(map(str.lower, LANGUAGES))) if text.is_mapping else {own.name.lower(): text}
        )
        version = versions.get(language.name.lower())
        # Saving a site of format 1 wrote the English texts into it. Those are not the shop's own words.
        if version and version.text() != english[key]:
            texts[key] = version.text()
    return texts


def _columns(keys: Keys) -> dict[str, str]:
    chosen = keys["columns"].entries().values() if "columns" in keys else ()
    columns: dict[str, str] = {}
    for column in chosen:
        if (meaning := column.choice([UNUSED, *MEANINGS])) in SINGLE and meaning in columns.values():
            raise column.mistake(f"two columns have the meaning '{meaning}'. Give it to one.")
        columns[column.name] = meaning
    return columns


def _encoding(keys: Keys) -> str | None:
    if "encoding" not in keys:
        return None
    if page := code_page_named(keys["encoding"].text()):
        return page
    raise keys["encoding"].mistake(f"'{keys['encoding'].text()}' is no encoding. Write one such as cp1252 or cp932.")


def _with_names(catalogue: Catalogue) -> Catalogue:
    if "name" in catalogue.columns.used:
        return catalogue
    lost = next((heading for heading, meaning in catalogue.columns.missing.items() if meaning == "name"), "name")
    mend = "Say which column holds the names, on the staff page or under `columns`."
    if catalogue.may_be_garbled:
        mend = "Its encoding is not UTF-8 or Western European. Give the site an `encoding`, or save it as CSV UTF-8."
    raise UserError(f"{catalogue.path} has no column '{lost}'. {mend}")


def _store(keys: Keys, folder: Folder) -> Store:
    logo = find_picture(folder, keys["logo"].text()) if "logo" in keys else None
    colour = _colour(keys["colour"]) if "colour" in keys else Store.colour
    return Store(_text(keys, "name"), logo, colour, _text(keys, "contact"))


def _colour(setting: Setting) -> str:
    if not (match := re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", str(setting.node.value).strip().lower())):
        raise setting.mistake('colour needs six hexadecimal digits. Write them in quotes, as "#0d6b7a".')
    return "#" + "".join(digit * (6 // len(match[1])) for digit in match[1])


def _groups(keys: Keys) -> dict[str, tuple[str, ...]]:
    groups = keys["groups"].entries().values() if "groups" in keys else ()
    group_of: dict[str, str] = {}
    for group in groups:
        for member in group.items("a product"):
            if (other := group_of.setdefault(name_key(member.text()), group.name)) != group.name:
                raise member.mistake(f"'{member.text()}' is in both '{other}' and '{group.name}'. Keep it in one.")
    return {group.name: tuple(member.text() for member in group.items("a product")) for group in groups}


def _retention_days(keys: Keys) -> int | None:
    return round(keys["retention_days"].number(1, 3650, phrase("days"))) if "retention_days" in keys else None


def _behaviour_files(keys: Keys, folder: Folder) -> dict[str, Setting]:
    paths = shipped_behaviours()
    if "behaviours" in keys:
        entries = keys["behaviours"].items("a behaviour")
        if len(entries) > MOST_BEHAVIOURS:
            raise keys["behaviours"].mistake(f"too many behaviours. List {MOST_BEHAVIOURS} at most.")
        paths = {entry.text(): paths.get(entry.text().lower()) or _beside(entry, folder) for entry in entries}
    return {name: Setting.read(path) for name, path in paths.items()}


def _doubts(site: Site) -> Iterator[str]:
    logo = look_for_picture(Folder(site.folder), site.files["logo"]) if "logo" in site.files else None
    if logo and not site.store.logo:
        yield f"The logo, '{logo.name}', is not shown. {picture_fault(logo)}"
    elif "logo" in site.files and not logo:
        yield f"The logo, '{site.files['logo']}', is missing. Add it on the staff page, or to the site's folder."
    for group, members in site.groups.items():
        for name in members:
            if not (site.find(name) or site.catalogue.find(name)):
                yield f"The group '{group}' has '{name}', but no product has that name. Check it."
    for column in site.card:
        if column not in site.catalogue.headings:
            yield f"Cards are to show '{column}', but the catalogue has no such column. Add it, or take it off them."
    if not LANGUAGES[site.language].is_translated and site.tablet == ENGLISH.tablet_texts:
        yield f"The shipped texts have no {site.language} version, so they are in English. Write your own."
