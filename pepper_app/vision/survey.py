"""The tracker's work with the networks, one picture at a time, so that another thread can do it."""

import math
from dataclasses import dataclass

from pepper_app.geometry import Intrinsics, length
from pepper_app.vision.crop import View
from pepper_app.vision.detector import Detection
from pepper_app.vision.face import face_region, face_size
from pepper_app.vision.finder import FaceFinder, covers, same_face
from pepper_app.vision.picture import Picture
from pepper_app.vision.reading import Reading
from pepper_app.vision.refusals import Refusals
from pepper_app.vision.search import Sweep

LARGEST_ZOOM = 0.18  # more means that the crop has caught on something else
LARGEST_TWIST = math.radians(15)
LARGEST_DOUBT = 5  # the fall in the network's certainty, as when the crop has caught on hair
EYES_AGREE, SIZES_AGREE = 0.15, 0.3  # with the detector's, as shares of its box


@dataclass(frozen=True)
class Lead:
    """Where to look for a face that is being tracked."""

    track: int
    view: View  # in the camera frame
    before: Reading
    recent: bool  # so that its crop may still show the same look
    confirmed_as: View  # how the face lay when the detector or the mesh last vouched for it...
    certainty: float  # ...and how sure our network was then
    overdue: bool  # one of them must vouch for it again


@dataclass(frozen=True)
class Sighting:
    track: int | None  # None for a face that is not being tracked
    reading: Reading | None  # None if the face was missed, or if it was only confirmed to be where it was thought
    confirmed: bool = False


@dataclass(frozen=True)
class Survey:
    """One picture, and what to do with it."""

    picture: Picture
    t: float
    leads: list[Lead]
    sweep: Sweep | None
    known: dict[int, View]  # the other faces that are being tracked

    def __call__(self, finder: FaceFinder, refusals: Refusals) -> list[Sighting]:
        sightings = follow(finder, self.picture, self.leads)
        if self.sweep is None:
            return sightings
        known = self.known | {one.track: one.reading.centred for one in sightings if one.reading}
        places: list[tuple[int | None, View]] = list(known.items())
        for windows in (self.sweep.windows, self.sweep.last_resort):
            for detection in finder.detections(self.picture, windows):
                sightings += self._sight(finder, refusals, detection, places)
            if places:
                break
        return sightings

    def _sight(
        self, finder: FaceFinder, refusals: Refusals, detection: Detection, places: list[tuple[int | None, View]]
    ) -> list[Sighting]:
        camera = self.picture.camera
        covered = [(track, view) for track, view in places if covers(detection, view.eyes, camera)]
        if agreed := [track for track, view in covered if track is None or _agrees(detection, view, camera)]:
            return [Sighting(track, None, confirmed=True) for track in agreed[:1] if track is not None]
        if refusals.holds(detection, self.t):
            return []
        if not (reading := finder.acquire(self.picture, detection)):
            refusals.add(detection, self.t)
            return []
        track = next((track for track, view in places if same_face(view.eyes, reading.view.eyes)), None)
        places.append((track, reading.centred))
        return [Sighting(track, reading, confirmed=True)]


def follow(finder: FaceFinder, picture: Picture, leads: list[Lead]) -> list[Sighting]:
    return [_follow(finder, picture, lead) for lead in leads]


def _follow(finder: FaceFinder, picture: Picture, lead: Lead) -> Sighting:
    def fits(found: Reading) -> bool:
        as_sure = lead.certainty - found.certainty < LARGEST_DOUBT
        return found.on_eyes and as_sure and abs(_zoom(found.centred, lead.view)) < LARGEST_ZOOM

    reading = finder.reader.follow(picture.pixels, picture.camera, lead.view, lead.before, lead.recent)
    if fits(reading) and not lead.overdue and not _has_wandered(reading.centred, lead.confirmed_as):
        return Sighting(lead.track, reading)
    recovered = finder.by_the_mesh(picture, face_region(lead.view, lead.before.facing, picture.camera))
    return Sighting(lead.track, recovered, True) if recovered and fits(recovered) else Sighting(lead.track, None)


def _zoom(now: View, then: View) -> float:
    return math.log(length(now.eyes) / length(then.eyes))


def _has_wandered(now: View, then: View) -> bool:
    """On a small face in profile, a crop that follows only itself can twist or swell a little with each frame."""
    twisted = now.view_from_camera[1].dot(then.view_from_camera[1]) < math.cos(LARGEST_TWIST)
    return bool(twisted or abs(_zoom(now, then)) > LARGEST_ZOOM)


def _agrees(detection: Detection, view: View, camera: Intrinsics) -> bool:
    apart = length(camera.project(view.eyes) - detection.eyes.mean(0)) / detection.size
    return apart < EYES_AGREE and abs(math.log(face_size(view, camera) / detection.size)) < SIZES_AGREE
