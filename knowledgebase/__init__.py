"""The Django project, and the work that spans the catalogue and the crawler."""

from canon import moves

VERSION = "1.1.0"

moves.install()
