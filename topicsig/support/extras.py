"""Optional dependencies."""

from importlib.util import find_spec

from topicsig.errors import TopicsigError


def missing(extra: str) -> TopicsigError:
    return TopicsigError(f"This needs the '{extra}' extra. In topicsig's source folder, run: pip install '.[{extra}]'")


def require(extra: str, *modules: str) -> None:
    """Fail with the install command unless the extra's modules are there."""
    if not all(find_spec(module) for module in modules):
        raise missing(extra)
