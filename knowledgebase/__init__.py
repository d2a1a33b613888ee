"""The Django project, and the work that spans the catalogue and the crawler."""

VERSION = "1.0.0"
