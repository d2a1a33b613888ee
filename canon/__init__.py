"""One spelling for each URL, keyword, place and publication type. Imports nothing else of the project."""

from canon import moves

moves.install()
