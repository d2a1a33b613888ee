"""Where the templates and static files are: at the top of a checkout, and inside this package once it is installed."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "templates" / "site").is_dir() else _PACKAGE.parent

TEMPLATE_FOLDER = _ROOT / "templates"
STATIC_FOLDER = _ROOT / "static"
IS_CHECKOUT = _ROOT != _PACKAGE
