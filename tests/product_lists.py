"""Sites with a product list, for tests."""

from pepper_app.site.editor import Editor
from pepper_app.site.parser import load_site
from pepper_app.site.site_file import SiteFile


def place_in(folder, content, *names, more="", file="list.csv"):
    """Loads a site that has these products on display."""
    if content is not None:
        (folder / file).write_bytes(content if isinstance(content, bytes) else content.encode())
    objects = [f"{{name: {name}, position: [0.8, {0.3 * n - 0.6:.1f}, 0.8]}}" for n, name in enumerate(names)]
    shipped = "" if "behaviours" in more else "behaviours: []\n"
    (folder / "site.yaml").write_text(f"catalogue: {file}\nobjects: [{', '.join(objects)}]\n{shipped}{more}")
    return load_site(folder / "site.yaml")


def editor_in(folder):
    editor = Editor(SiteFile(load_site(folder / "site.yaml"), folder / "site.yaml", lambda site: None))
    assert editor.reload() is None
    return editor
