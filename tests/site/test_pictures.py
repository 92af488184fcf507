import io
import struct
import zlib

import pytest
from PIL import Image
from product_lists import editor_in, place_in

from pepper_app.errors import UserError
from pepper_app.site.pictures import shrunk


def saved(mode, kind, colour, **options):
    Image.new(mode, (1200, 600), colour).save(file := io.BytesIO(), kind, **options)
    return file


@pytest.mark.parametrize(
    ("mode", "kind", "colour", "expected"),
    [
        ("CMYK", "jpeg", (255, 0, 255, 0), (0, 255, 0, 255)),
        ("RGBA", "png", (0, 0, 255, 128), (0, 0, 255, 128)),
        ("I;16", "png", 32768, (128, 128, 128, 255)),
        ("RGB", "gif", (255, 0, 0), (255, 0, 0, 255)),
        ("RGB", "webp", (255, 0, 0), (255, 0, 0, 255)),
    ],
)
def test_a_large_picture_is_shrunk_and_keeps_its_colour(mode, kind, colour, expected):
    small = Image.open(io.BytesIO(shrunk(saved(mode, kind, colour))[0]))
    assert small.size == (800, 400)
    assert small.convert("RGBA").getpixel((9, 9)) == pytest.approx(expected, abs=4)


def test_a_photograph_is_turned_upright():
    (exif := Image.Exif())[0x0112] = 6
    assert Image.open(io.BytesIO(shrunk(saved("RGB", "jpeg", 0, exif=exif))[0])).size == (400, 800)


@pytest.mark.parametrize("side", [6000, 12_000, 60_000])
def test_a_picture_too_large_for_the_memory_is_refused_by_its_header(tmp_path, side):
    small = saved("RGBA", "png", 0).getvalue()
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    (tmp_path / "logo.png").write_bytes(
        huge := small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    )
    site = place_in(tmp_path, "name,image\nMug,logo.png", "Mug", more="logo: logo.png")
    assert (site.store.logo, site.products["Mug"].image) == (None, None)
    assert ["too large" in text for text in site.doubts] == [True, True]
    with pytest.raises(UserError, match=r"big\.png cannot be used\. It is too large"):
        editor_in(tmp_path).set_logo("big.png", huge)
