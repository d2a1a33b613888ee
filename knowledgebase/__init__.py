"""The Django project, and the work that spans the catalogue and the crawler."""
