"""Videos and folders as cameras and editors write them. The ffmpeg program makes them, from rendered people."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import av
import cv2
import in_process
import numpy as np
import pytest
from conftest import COMMAND
from staging import Stage

from pepper_app.analysis import Analyzer
from pepper_app.analysis.media import gather
from pepper_app.analysis.video import Video
from pepper_app.errors import UserError
from pepper_app.runtime.self_test import PORTRAIT

cli = in_process.cli

FRAMES = 50
NOISY = "-f lavfi -i testsrc2=160x120:25:d=2,noise=alls=30:allf=t"
H264 = "-c:v libx264 -preset ultrafast -g 10"
UNEVEN = [*np.arange(10) / 25, *np.arange(10, FRAMES, 5) / 25]


@pytest.fixture
def ffmpeg(tmp_path):
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")

    def run(arguments, name):
        subprocess.run(["ffmpeg", "-v", "error", *arguments.split(), name], cwd=tmp_path, check=True)
        return tmp_path / name

    return run


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer()


def read(analyzer, path):
    problems = []
    return [result.t for result in analyzer.files([path], problems.append)], [str(problem) for problem in problems]


@pytest.mark.parametrize("kind", ["mp4", "mov", "mkv", "avi", "ts", "m2ts"])
def test_a_damaged_video_gives_what_decodes_and_then_one_line(ffmpeg, analyzer, kind):
    path = ffmpeg(f"{NOISY} -c:v libx264 -preset ultrafast -qp 20 -g 10 -movflags +faststart", f"a.{kind}")
    whole = path.read_bytes()
    assert read(analyzer, path) == (pytest.approx(np.arange(FRAMES) / 25), [])
    start, size = len(whole) * 3 // 10, len(whole) // 10
    for content, fewest in (
        (whole[: len(whole) // 2 | 1], 23),
        (whole[:start] + bytes(size) + whole[start + size :], 38),
    ):
        path.write_bytes(content)
        times, (problem,) = read(analyzer, path)
        assert fewest <= len(times) < FRAMES
        assert f"a.{kind} is damaged" in problem
        assert f"the {len(times)} frames" in problem


@pytest.mark.parametrize(
    ("arguments", "name", "frames"),
    [
        ("-ss 0.5 -i a.mp4 -c copy", "trimmed.mp4", 37),
        ("-i a.mp4 -f lavfi -i sine=d=4 -c:v copy", "longer-sound.mkv", FRAMES),
        ("-i a.mp4 -f lavfi -i sine=d=4 -c:v copy", "longer-sound.avi", FRAMES),
        ("-i a.mp4 -c copy -movflags frag_keyframe+empty_moov", "in-fragments.mp4", FRAMES),
        ("-i a.mp4 -c copy -live 1", "from-a-browser.mkv", FRAMES),
        ("-i a.mp4 -c copy", "with-no-times.h264", FRAMES),
        ("-i a.mp4 -pix_fmt yuv420p10le", "ten-bit.mov", FRAMES),
    ],
)
def test_an_unusual_video_is_not_called_damaged(ffmpeg, analyzer, arguments, name, frames):
    ffmpeg(NOISY, "a.mp4")
    times, problems = read(analyzer, ffmpeg(arguments, name))
    assert (np.diff(times), problems) == (pytest.approx([0.04] * (frames - 1), abs=0.021), [])


def test_time_runs_on_through_recordings_that_were_joined(ffmpeg):
    path = ffmpeg(f"{NOISY} -c:v libx264", "a.ts")
    path.write_bytes(2 * path.read_bytes())
    assert [t for _, t in Video(path).frames()] == pytest.approx(np.arange(2 * FRAMES) / 25)


@pytest.mark.parametrize("kind", ["mp4", "mkv", "ts"])
def test_time_counts_from_the_sound_if_that_starts_first(ffmpeg, kind):
    path = ffmpeg(f"-f lavfi -i sine=d=3 -itsoffset 0.6 {NOISY} -fps_mode passthrough {H264}", f"a.{kind}")
    frames = list(Video(path).frames())
    assert [t for _, t in frames] == pytest.approx(0.6 + np.arange(FRAMES) / 25, abs=0.025)
    for t, frame in ((0, 0), (frames[17][1] + 0.01, 17), (9, -1)):
        assert np.array_equal(Video(path).at(t), frames[frame][0])


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_phones_video_is_turned_and_mirrored_as_a_player_does_it(tmp_path, degrees, mirrored):
    stored = cv2.resize(cv2.imread(str(PORTRAIT))[100:, 150:], (64, 48))
    with av.open(path := tmp_path / "a.mp4", "w") as container:
        stream = container.add_stream("libx264", 25)
        stream.codec_context.width, stream.codec_context.height = 64, 48
        stream.set_display_rotation(degrees, hflip=mirrored)
        container.mux([*stream.encode(av.VideoFrame.from_ndarray(stored, "bgr24")), *stream.encode(None)])
    (shown,) = Video(path)
    assert cv2.absdiff(shown, np.rot90(stored, degrees // 90)[:, :: -1 if mirrored else 1].copy()).mean() < 5


def test_a_phone_that_is_turned_while_it_records_keeps_its_shape(ffmpeg, cli, tmp_path):
    shutil.copy(PORTRAIT, tmp_path / "a.jpg")
    parts = [
        ffmpeg(f"-loop 1 -i a.jpg -frames:v 3 -vf crop={size} {H264}", f"{size[0]}.ts")
        for size in ("640:360", "270:480")
    ]
    (tmp_path / "turned.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert [image.shape[:2] for image in Video(tmp_path / "turned.ts")] == [(360, 640)] * 3 + [(480, 270)] * 3
    printed = cli("analyze", "turned.ts", "--json", "--out", "seen").stdout
    assert [len(json.loads(line)["faces"]) for line in printed.splitlines()] == [1] * 6
    *_, last = Video(tmp_path / "seen" / "turned.mp4")
    assert last[:, 210:].max() < 20 < last[:, :200].mean()


def test_each_frame_keeps_its_own_time_in_the_output_and_the_copy(ffmpeg, cli, tmp_path):
    ffmpeg(f"{NOISY} -vf select='lt(n,10)+not(mod(n,5))' -fps_mode vfr", "phone.mp4")
    printed = cli("analyze", "phone.mp4", "--json", "--out", "seen").stdout
    assert [json.loads(line)["t"] for line in printed.splitlines()] == pytest.approx(UNEVEN)
    copy = Video(tmp_path / "seen" / "phone.mp4")
    assert [t for _, t in copy.frames()] == pytest.approx(UNEVEN)
    copy.report_damage()


def test_a_folder_gives_every_frame_of_a_camcorders_files_and_of_animations(ffmpeg, analyzer, tmp_path):
    names = ["a.gif", "b.m2ts", "c.MTS", "d.ts", "e.png", "f.webp", os.fsdecode(b"g\xe9.gif")]
    for name in names:
        ffmpeg(f"{NOISY} -frames:v 10 {'-f apng' * name.endswith('png')}", name)
    ffmpeg(f"{NOISY} -frames:v 1", "still.gif")
    expected = [(name, frame / 25) for name in names for frame in range(10)] + [("still.gif", None)]
    found = [(result.source.rpartition(os.sep)[2], result.as_json().get("t")) for result in analyzer.files([tmp_path])]
    assert found == expected


def test_a_camcorders_narrow_interlaced_frames_are_read_as_they_are_shown(ffmpeg, tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), image := Stage((1.2, 0)).picture().image)
    (shown,) = Video(
        ffmpeg("-i a.png -vf scale=480:480,setsar=4/3,setfield=tff -flags +ildct -pix_fmt yuv420p", "a.mov")
    )
    assert cv2.absdiff(shown, image).mean() < 5


def test_a_folder_is_read_as_people_count_and_names_what_it_cannot_read(tmp_path):
    names = ["1.jpg", "2.jpg", "10.jpg", "day 9/a.jpg", "Day 10/a2.jpg", "Day 10/A11.jpg"]
    for name in [*names, "1.CR2", "notes.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert gather([tmp_path]) == [tmp_path / name for name in names]
    (tmp_path / "3.CR2").touch()
    with pytest.raises(UserError, match=r"3\.CR2.*Export"):
        gather([tmp_path])


def test_a_picture_with_the_wrong_ending_is_read_by_its_content(analyzer, tmp_path):
    shutil.copy(Path(__file__).with_name("turned.heic"), tmp_path / "a.jpg")
    shutil.copy(PORTRAIT, tmp_path / "b.heic")
    assert [len(result.faces) for result in analyzer.files([tmp_path])] == [1, 1]


def test_a_cut_to_someone_in_the_same_place_starts_a_new_track_and_a_pan_does_not(analyzer):
    one, other = (Stage((1.2, 0), seed=seed).picture().image for seed in (0, 1))
    panning = [np.roll(one, shift, 1) for shift in np.cumsum([0, 2, 4, 8, 12, 12])]
    tracks = [[face.track for face in result.faces] for result in analyzer.video([*panning, other, other], 25)]
    assert tracks == [[0]] * 6 + [[1]] * 2


@pytest.mark.parametrize(
    ("source", "output"), [("a.mp4", ["--out", "seen"]), (PORTRAIT, ["--out", "seen"]), ("a.mp4", ["--csv", "a.csv"])]
)
def test_a_full_disk_gets_one_line_and_leaves_no_broken_copy(tmp_path, source, output):
    Stage((1.2, 0)).film(tmp_path / "a.mp4", 6)
    command = ["sh", "-c", 'ulimit -f 2; exec "$@"', "sh", *COMMAND, "analyze", source, *output]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    (line,) = finished.stderr.splitlines()
    assert (finished.returncode, "free space" in line, list(tmp_path.glob("seen/*"))) == (2, True, [])
