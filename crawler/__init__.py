"""How it is found: the frontier, the pipeline, learning and upkeep."""

from canon import moves

moves.install()
