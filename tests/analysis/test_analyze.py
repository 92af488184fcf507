import json
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import cv2
import in_process
import numpy as np
import pytest
from conftest import COMMAND
from PIL import ExifTags, Image
from staging import JOINTS, Stage

from pepper_app.analysis import Analyzer
from pepper_app.analysis.media import read_picture
from pepper_app.analysis.video import Video
from pepper_app.attention.belief import ROBOT, PersonalError
from pepper_app.attention.observation import in_robot_frame
from pepper_app.errors import UserError
from pepper_app.runtime.self_test import PORTRAIT
from pepper_app.vision.manifest import SHIPPED

cli = in_process.cli


@pytest.fixture(scope="module")
def image():
    return Stage((1.3, 0)).look_at([0.55, 0.3, 0.8]).picture().image


@pytest.fixture
def photo(tmp_path, image):
    cv2.imwrite(str(tmp_path / "a.png"), image)
    return tmp_path / "a.png"


def lines(finished):
    return [json.loads(line) for line in finished.stdout.splitlines()]


def test_the_promised_fields(cli, photo):
    (line,) = lines(cli("analyze", "a.png", "--json"))
    (face,) = line["faces"]
    assert (line["source"], line["frame"]) == ("a.png", 0)
    x, y, width, height = face["box"]
    assert x < 320 < x + width
    assert 50 < height < 90
    assert y < 240
    assert face["eyes_m"][2] == pytest.approx(1.3, abs=0.15)
    assert np.linalg.norm(face["gaze"]) == pytest.approx(1, abs=1e-5)
    assert face["gaze"][0] < -0.1 < 0.2 < face["gaze"][1]
    assert face["eye_contact"] < 0.1
    assert (face["looking"], face["point"]) == ("out_of_frame", None)
    assert 0 <= face["in_frame"] < 0.5


def test_a_site_names_the_object(cli, photo):
    (line,) = lines(cli("analyze", photo, "--json", "--site", "table", f"--head=0,{np.degrees(JOINTS.head_pitch)}"))
    assert line["faces"][0]["target"] == "mug"
    camera = JOINTS.robot_from_camera
    eyes, ray = camera(np.array(line["faces"][0]["eyes_m"])), camera.rotation @ line["faces"][0]["gaze"]
    assert line["faces"][0]["table_point_m"] == pytest.approx(eyes + ray * (0.75 - eyes[2]) / ray[2], abs=0.002)


def test_at_a_site_eye_contact_means_what_it_means_to_the_robot(table):
    analyzer, verdicts = Analyzer(site=table, joints=JOINTS), set()
    for aside in np.linspace(0, 0.8, 9):
        image = Stage((1.3, 0)).look_at(JOINTS.eyes + np.array([0, aside, 0])).picture().image
        (face,), (line,) = Analyzer().picture(image).faces, analyzer.picture(image).as_json()["faces"]
        belief = PersonalError().weigh(in_robot_frame(face, JOINTS.robot_from_camera), table.positions, JOINTS)
        verdicts.add((line["looking"] == "robot", line["target"] == "robot", line["eye_contact"] >= 0.5))
        assert line["eye_contact"] == pytest.approx(belief.probabilities[ROBOT], abs=0.1)
    assert verdicts == {(True, True, True), (False, False, False)}


def test_intrinsics_set_the_distance(cli, photo):
    usual, long = (lines(cli("analyze", photo, "--json", "--intrinsics", f"{f},{f},320,240")) for f in (600, 1200))
    assert long[0]["faces"][0]["eyes_m"][2] / usual[0]["faces"][0]["eyes_m"][2] == pytest.approx(2, rel=0.05)


def test_one_bad_file_does_not_stop_a_folder(cli, tmp_path, photo):
    (tmp_path / "b.jpg").write_bytes(b"not a picture")
    (tmp_path / "c.mp4").write_bytes(b"")
    (tmp_path / "d.jpg").touch()
    (tmp_path / "._a.png").write_bytes(b"what macOS leaves on a stick")
    (tmp_path / "notes.txt").write_text("not for us")
    shutil.copy(photo, tmp_path / "é f.PNG")
    finished = cli("analyze", ".", "missing.jpg", "--json", status=2)
    first, last = lines(finished)
    assert (first["source"], last["source"]) == ("a.png", "é f.PNG")
    assert first["faces"] == last["faces"], "separate pictures are independent"
    problems = finished.stderr.splitlines()
    assert [name in line for name, line in zip(["missing", "b.jpg", "c.mp4", "d.jpg"], problems, strict=True)] == [
        True
    ] * 4


def test_grey_deep_transparent_and_rotated_pictures_read_alike(tmp_path, image, photo):
    cv2.imwrite(str(tmp_path / "grey.png"), cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))
    cv2.imwrite(str(tmp_path / "deep.png"), image.astype(np.uint16) * 257)
    cv2.imwrite(str(tmp_path / "alpha.png"), cv2.cvtColor(image, cv2.COLOR_BGR2BGRA))
    jpeg = cv2.imencode(".jpg", np.rot90(image), [cv2.IMWRITE_JPEG_QUALITY, 100])[1].tobytes()
    turn_clockwise = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"
    (tmp_path / "phone.jpg").write_bytes(jpeg[:2] + b"\xff\xe1\0\x22" + turn_clockwise + jpeg[2:])
    gazes = np.array([result.faces[0].gaze for result in Analyzer().files([tmp_path])])
    assert gazes.shape == (5, 3)
    assert np.ptp(gazes, axis=0).max() < 0.03


def test_a_video_is_tracked_and_copied_only_on_request(cli, tmp_path):
    Stage((1.2, 0)).film(tmp_path / "clip.mp4", 8)
    frames = lines(cli("analyze", "clip.mp4", "--json"))
    assert [(line["frame"], line["faces"][0]["track"]) for line in frames] == [(frame, 0) for frame in range(8)]
    assert [path.name for path in tmp_path.iterdir()] == ["clip.mp4"]
    cli("analyze", "clip.mp4", "--out", "seen")
    assert len(list(Video(tmp_path / "seen" / "clip.mp4"))) == 8


def test_annotated_copies_never_overwrite(cli, tmp_path, image):
    cv2.imwrite(str(tmp_path / "a.jpg"), image)
    before = (tmp_path / "a.jpg").read_bytes()
    assert "looks left and down" in cli("analyze", "a.jpg", "--out", ".").stdout
    assert (tmp_path / "a.jpg").read_bytes() == before
    assert cv2.absdiff(cv2.imread(str(tmp_path / "a-2.jpg")), image).max() > 80


@pytest.mark.parametrize(("damaged", "message"), [("gaze.int8.onnx", "checksum"), ("manifest.json", "damaged")])
def test_a_corrupt_model_gets_one_line(refusal, tmp_path, photo, damaged, message):
    models = shutil.copytree(SHIPPED, tmp_path / "models")
    (models / damaged).write_bytes((models / damaged).read_bytes()[:200])
    assert message in refusal("analyze", photo, "--models", models)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--intrinsics", "600,600"], "give 4 numbers"),
        (["--intrinsics", "3.6,3.6,320,240"], "in pixels"),
        (["--models", "nowhere"], "no manifest.json"),
        (["--out", "a.png"], "Check the path"),
        (["--jsno"], "unrecognized"),
    ],
)
def test_a_wrong_option_gets_one_line(refusal, photo, arguments, message):
    assert message in refusal("analyze", photo, *arguments)


def test_the_api_raises_what_the_command_prints(image):
    with pytest.raises(UserError, match="no file or folder"):
        list(Analyzer().files(["nowhere.jpg"]))
    with pytest.raises(UserError, match="uint8 BGR"):
        Analyzer().picture(image / 255)


def test_an_iphones_picture_is_read_upright_and_a_cut_one_is_refused(tmp_path):
    sample = Path(__file__).with_name("turned.heic")  # the self-test's portrait, stored on its side
    heic, jpeg = Analyzer().files([sample, PORTRAIT])
    assert heic.faces[0].gaze == pytest.approx(jpeg.faces[0].gaze, abs=0.06)
    assert heic.picture.image.mean((0, 1)) == pytest.approx(jpeg.picture.image.mean((0, 1)), abs=2)
    for length in (0, 100, 2000):
        (tmp_path / "cut.HEIC").write_bytes(sample.read_bytes()[:length])
        with pytest.raises(UserError, match="damaged"):
            list(Analyzer().files([tmp_path]))


@pytest.mark.parametrize("progressive", [0, 1])
def test_a_jpeg_that_lacks_only_its_end_is_read_and_a_cut_one_is_refused(tmp_path, image, progressive, capfd):
    content = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_PROGRESSIVE, progressive])[1]
    (path := tmp_path / "a.jpg").write_bytes(content[:-2])
    assert cv2.absdiff(read_picture(path), cv2.imdecode(content, cv2.IMREAD_COLOR)).mean() < 0.5
    path.write_bytes(content[: len(content) // 2])
    with pytest.raises(UserError, match="damaged"):
        read_picture(path)
    assert capfd.readouterr().err == ""


def test_an_avif_picture_is_turned_upright(tmp_path, image):
    small, exif = cv2.resize(image, (64, 48)), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(np.rot90(small)[..., ::-1]).save(tmp_path / "a.avif", exif=exif, quality=95, speed=10)
    assert cv2.absdiff(read_picture(tmp_path / "a.avif"), small).mean() < 5


def test_with_only_the_robots_packages_pictures_are_read_and_a_video_gets_one_line(tmp_path, photo):
    (tmp_path / "b.mp4").touch()
    script = """
import sys
sys.modules.update(dict.fromkeys(["av", "pi_heif", "pympi"]))
from pepper_app.cli.main import main
sys.exit(main(sys.argv[1:]))
"""
    command = [sys.executable, "-c", script, "analyze", ".", PORTRAIT, "--json", "--csv", "a.csv", "--out", "seen"]
    finished = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert [len(line["faces"]) for line in lines(finished)] == [1, 1]
    assert (finished.returncode, finished.stderr.count("\n"), "workstation" in finished.stderr) == (2, 1, True)


def test_a_small_file_that_claims_a_huge_picture_is_refused_under_a_memory_cap(tmp_path, image):
    content = bytearray(cv2.imencode(".jpg", image)[1])
    at = content.index(b"\xff\xc0") + 5
    content[at : at + 4] = struct.pack(">2H", 30_000, 30_000)
    (tmp_path / "huge.jpg").write_bytes(content)
    assert peak_mb_of_a_refusal("analyze", tmp_path / "huge.jpg") < 300


@pytest.mark.parametrize(
    "content",
    [
        "objects: []\n" + "#" * 10**6,
        "objects: " + "[" * 100_000,
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(40)) + "objects: *a40",
        "catalogue: big.csv",
    ],
    ids=["long", "deep", "aliases", "catalogue"],
)
def test_a_site_past_its_limits_is_refused_under_a_memory_cap(tmp_path, content):
    (tmp_path / "site.yaml").write_text(content)
    (tmp_path / "big.csv").write_text("name\n" + "x\n" * 6_000_000)
    assert peak_mb_of_a_refusal("check", tmp_path / "site.yaml") < 200


def peak_mb_of_a_refusal(*arguments):
    """With 20 s of CPU at most. A small process starts the command, since a peak begins at the parent's."""
    report = "import resource as r, subprocess as s, sys; c = s.call(sys.argv[1:]); print(c, r.getrusage(-1).ru_maxrss)"
    capped = ["sh", "-c", 'ulimit -t 20; exec "$@"', "sh", sys.executable, "-c", report, *COMMAND, *arguments]
    finished = subprocess.run(capped, capture_output=True, text=True, check=True)
    status, peak_kb = map(int, finished.stdout.split())
    assert (status, len(finished.stderr.splitlines())) == (2, 1), finished.stderr
    return peak_kb / 1024


def test_a_site_gives_candidates_in_the_json_and_the_table(cli, tmp_path):
    cv2.imwrite(str(tmp_path / "look.png"), Stage((1.3, 0)).look_at([0.55, 0.3, 0.8]).picture().image)
    (line,) = lines(cli("analyze", "look.png", "--site", "table", "--json", "--csv", "faces.csv"))
    names, chances = zip(*(one.values() for one in line["faces"][0]["candidates"]), strict=True)
    assert "mug" in names[:2]
    assert list(chances) == sorted(chances, reverse=True)
    heading, row = (tmp_path / "faces.csv").read_text().splitlines()
    assert ",candidate_1,candidate_1_probability,candidate_2,candidate_2_probability," in heading
    assert row.endswith(f"{names[0]},{chances[0]},{names[1]},{chances[1]},,,,1")
