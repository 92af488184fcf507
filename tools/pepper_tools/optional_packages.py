from importlib.util import find_spec

from pepper_app.errors import UserError


def need_train_extra(*modules: str) -> None:
    if missing := [name for name in modules if find_spec(name) is None]:
        raise UserError(f"This needs {' and '.join(missing)}. In the project's folder, run: pip install '.[train]'")
