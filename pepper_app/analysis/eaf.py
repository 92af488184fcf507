"""Writes a video's coding as an ELAN file. People go on to edit those, so none is ever overwritten."""

import os
from pathlib import Path

from pepper_app.analysis.annotated_copies import free_path, write_new
from pepper_app.analysis.coding import Coding
from pepper_app.analysis.joint import GAZE_ALTERNATION, MUTUAL_GAZE, Joint
from pepper_app.errors import UserError

SUFFIX = ".eaf"


def prepare_eaf(path: Path, videos: int) -> None:
    """Refuses a path before the videos are read. It is one file, or else a folder for several."""
    if _is_one_file(path) and videos > 1:
        raise UserError(f"An ELAN file holds one video, and there are {videos}. Give --eaf a folder.")
    if path.is_file():
        raise UserError(f"{path} exists, and may have been edited. Choose another name, or delete it.")
    (path.parent if _is_one_file(path) else path).mkdir(parents=True, exist_ok=True)


def write_eaf(path: Path, coding: Coding) -> None:
    from pympi import Elan  # the robot has no pympi

    path = free_path(path.parent, path.name, SUFFIX) if _is_one_file(path) else free_path(path, coding.source, SUFFIX)
    eaf, video = Elan.Eaf(author="pepper-app"), Path(coding.source).absolute()
    eaf.remove_tier("default")
    relative = Path(os.path.relpath(video, path.parent)) if video.drive == path.absolute().drive else Path(video.name)
    kind = "video/mp4" if video.suffix.lower() == ".mp4" else "video/*"
    eaf.add_linked_file(f"file:///{_as_elan_does(video).lstrip('/')}", f"./{_as_elan_does(relative)}", kind)
    for person in sorted(coding.seen):
        eaf.add_tier(person, part=person)
    annotations = [(look.person, look.begin, look.end, look.target) for look in coding.looks]
    annotations += [(_tier(joint), joint.begin, joint.end, _value(joint)) for joint in coding.joint]
    for tier, begin, end, value in annotations:
        if tier not in eaf.tiers:
            eaf.add_tier(tier)
        eaf.add_annotation(tier, round(begin * 1000), round(end * 1000), value)
    eaf.timeslots = dict(sorted(eaf.timeslots.items(), key=lambda slot: slot[1]))
    eaf.header, eaf.properties = {"TIME_UNITS": "milliseconds"}, [("lastUsedAnnotationId", eaf.maxaid)]
    write_new(path, b'<?xml version="1.0" encoding="UTF-8"?>\n' + Elan.to_string(eaf).encode())


def _is_one_file(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def _as_elan_does(path: Path) -> str:
    """It does not escape a path."""
    return path.as_posix().encode(errors="replace").decode()


def _tier(joint: Joint) -> str:
    who = [joint.person] if joint.measure == GAZE_ALTERNATION else sorted((joint.person, joint.partner))
    return f"{joint.measure}: {' + '.join(who)}"


def _value(joint: Joint) -> str:
    if joint.measure == MUTUAL_GAZE:
        return MUTUAL_GAZE
    if joint.measure == GAZE_ALTERNATION:
        return f"{joint.target}; {joint.partner}"
    return f"{joint.target}; led by {joint.leader}" if joint.leader else joint.target
