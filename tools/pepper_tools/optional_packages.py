"""Tells the user which of the package's extras to install, when a command needs one."""

from importlib.util import find_spec

from pepper_app.errors import UserError


def need_study_extra() -> None:
    _need("study", "matplotlib", "pandas", "scipy", "statsmodels")


def need_train_extra(*modules: str) -> None:
    _need("train", *modules)


def _need(extra: str, *modules: str) -> None:
    if missing := [name for name in modules if find_spec(name) is None]:
        raise UserError(f"This needs {', '.join(missing)}. In the project's folder, run: pip install '.[{extra}]'")
