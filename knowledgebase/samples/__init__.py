"""The small sample web that the demo crawls."""
