"""A claimed URL's way to the queue: request, examine, store."""
