"""What is known: topics, resources and decisions, and how they are searched and exchanged."""

from canon import moves

moves.install()
