"""The loop that crawls, and the ways to run it: in a task, in the foreground or as a trial."""
