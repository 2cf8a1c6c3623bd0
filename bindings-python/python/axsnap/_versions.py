"""Refuses a version of another library that an adapter cannot work with."""

import re
from importlib.metadata import PackageNotFoundError, version


def require(name: str, least: tuple[int, ...], below: tuple[int, ...], advice: str) -> None:
    """Raise an `ImportError` unless the installed version lies in the range."""
    wanted = f"{name} {_dotted(least)} or later, below {_dotted(below)}"
    try:
        found = version(name)
    except PackageNotFoundError:
        raise ImportError(f"this module needs {wanted}, and none is installed; {advice}") from None
    if not least <= tuple(int(part) for part in re.findall(r"\d+", found)[:3]) < below:
        raise ImportError(f"this module needs {wanted}, and {found} is installed; {advice}")


def _dotted(parts: tuple[int, ...]) -> str:
    return ".".join(map(str, parts))
