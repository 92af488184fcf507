"""The 32-bit bundle, on this machine."""

import json
import os
import shutil
import subprocess

import numpy as np
import openpyxl
import pytest
from conftest import DEPLOY

from pepper_app.geometry import angle_between
from pepper_app.languages import LANGUAGES
from pepper_app.runtime.self_test import PORTRAIT
from pepper_app.site.parser import load_site
from pepper_app.vision.manifest import SHIPPED, checksum
from pepper_tools.deploy.site_files import site_files

pytestmark = pytest.mark.slow


def largest_gazes(output):
    return [faces[0]["gaze"] if (faces := json.loads(line)["faces"]) else None for line in output.splitlines()]


def test_it_runs_from_any_folder_with_an_empty_environment(bundle, tmp_path, cli):
    moved = shutil.copytree(bundle, tmp_path / "some where", copy_function=os.link)
    output = subprocess.check_output([moved / "bin/pepper-app", "analyze", "--json", PORTRAIT], env={}, cwd="/")
    (ours,), (workstation,) = largest_gazes(output), largest_gazes(cli("analyze", "--json", PORTRAIT).stdout)
    assert np.degrees(angle_between(np.array(ours), np.array(workstation))) < 1


def test_it_has_every_library_that_the_service_imports(bundle):
    script = "from pepper_app.cli.service import serve; print(serve.__name__)"
    assert subprocess.check_output([bundle / "bin/python", "-c", script]) == b"serve\n"


def test_it_reads_a_workbook_in_any_language_and_an_older_time_zone(bundle, tmp_path):
    book = openpyxl.Workbook()
    for row in (["name", "price", "x", "y", "z"], ["tea", 6.5, 0.6, 0, 0.8]):
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    for language in LANGUAGES:
        site = f"catalogue: list.xlsx\nlanguage: {language}\ncurrency: EUR\ntimezone: Asia/Calcutta"
        (tmp_path / f"{language}.yaml").write_text(site)
    script = "import sys; from pepper_app.site.parser import load_site as load\n"
    script += "for site in sys.argv[1:]: print(load(site).products['tea'].price)"
    sites = sorted(tmp_path.glob("*.yaml"))
    prices = subprocess.check_output([bundle / "bin/python", "-c", script, *sites], text=True).splitlines()
    assert prices == [load_site(site).products["tea"].price for site in sites]
    assert site_files(sites[0], bundle).keys() == {"site.yaml", "list.xlsx"}


def test_it_holds_no_64_bit_file_and_carries_its_licences(bundle):
    headers = {path.read_bytes()[:5] for path in bundle.rglob("*") if path.is_file()}
    assert {header for header in headers if header.startswith(b"\x7fELF")} == {b"\x7fELF\x01"}
    assert {"libc6", "python3-numpy", "python3-opencv", "pepper-app.NOTICE"} < {
        path.name for path in (bundle / "licences").iterdir()
    }


def test_its_self_test_passes_on_a_processor_without_avx(bundle, tmp_path):
    """The launcher is rewritten, so that the doctor's own subprocess is emulated too."""
    emulated = shutil.copytree(bundle, tmp_path / "emulated", copy_function=os.link)
    launcher = (emulated / "bin/python").read_text()
    (emulated / "bin/python").unlink()
    (emulated / "bin/python").write_text(launcher.replace("exec ", "exec qemu-i386-static -cpu Westmere "))
    (emulated / "bin/python").chmod(0o755)
    script = "import ncnn; print(ncnn.cpu_support_x86_avx())"
    assert subprocess.check_output([emulated / "bin/python", "-c", script]) == b"0\n"
    subprocess.run([emulated / "bin/pepper-app", "doctor", "--self-test"], check=True)


def test_its_gaze_on_real_people_is_the_workstations(bundle, cli, real_people):
    arguments = ["analyze", "--json", real_people / "table-gaze"]
    outputs = subprocess.check_output([bundle / "bin/pepper-app", *arguments]), cli(*arguments).stdout
    pairs = np.array([pair for pair in zip(*map(largest_gazes, outputs), strict=True) if None not in pair])
    difference = np.degrees(angle_between(pairs[:, 0], pairs[:, 1])).mean()
    print(f"{difference:.2f}° over {len(pairs)} frames")
    assert len(pairs) > 1000
    assert difference <= 0.7


def test_a_model_too_slow_for_the_robot_is_refused(tmp_path):
    import onnx
    from onnx import helper, numpy_helper

    models = shutil.copytree(SHIPPED, tmp_path / "models")
    model = onnx.load(models / "gaze.float.onnx")
    # A detour through 128 channels at full size, which changes no answer.
    shapes = {"widen": (128, 1, 3, 3), "grind": (128, 128, 3, 3), "narrow": (1, 128, 3, 3)}
    model.graph.initializer.extend(numpy_helper.from_array(np.zeros(s, "f4"), f"{n}_w") for n, s in shapes.items())
    for node in model.graph.node:
        node.input[:] = ["detoured" if name == "crops" else name for name in node.input]
    steps = zip(["crops", *shapes], shapes, strict=False)
    detour = [helper.make_node("Conv", [a, f"{b}_w"], [b], pads=[1] * 4, kernel_shape=[3, 3]) for a, b in steps]
    for node in [helper.make_node("Add", ["crops", "narrow"], ["detoured"]), *detour[::-1]]:
        model.graph.node.insert(0, node)
    onnx.save(model, models / "gaze.float.onnx")
    manifest = json.loads((models / "manifest.json").read_text())
    manifest["sha256"]["gaze.float.onnx"] = checksum(models / "gaze.float.onnx")
    (models / "manifest.json").write_text(json.dumps(manifest))
    finished = subprocess.run(
        [DEPLOY, "--build-only", tmp_path / "out", "--models", models], capture_output=True, text=True
    )
    assert finished.returncode == 2
    assert "too slow for the robot" in finished.stderr.splitlines()[-1]
