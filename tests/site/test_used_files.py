from pepper_app.runtime.self_test import PORTRAIT
from pepper_app.site.used_files import used_files


def test_exactly_the_files_that_the_site_uses_are_listed(tmp_path):
    (tmp_path / "images").mkdir()
    used = ["images/web.png", "logo.jpg", "mug, blue.jpg", "own jam.jpg", "tea.jfif"]
    for name in (*used, "jam.jpg", "unused.jpg", "costs.xlsx"):
        (tmp_path / name).write_bytes(PORTRAIT.read_bytes())
    (tmp_path / "wave.yaml").write_text("when: {idle: 5}\nsteps: [say: See unused.jpg]")
    rows = 'name,image\nMug,"mug, blue.jpg"\nTea,tea.jfif\nJam,jam.jpg\nCap,https://shop.invalid/web.png\nPin,gone.png'
    (tmp_path / "list.csv").write_text(rows)
    (tmp_path / "site.yaml").write_text(
        "# From costs.xlsx\ncatalogue: ./list.csv\nlogo: logo.jpg\npictures: {jam: own jam.jpg}\n"
        "behaviours: [greeting, wave.yaml]\nobjects: [{name: mug, position: [0.6, 0, 0.8]}]"
    )
    assert used_files(tmp_path / "site.yaml") == sorted([*used, "list.csv", "wave.yaml"])
