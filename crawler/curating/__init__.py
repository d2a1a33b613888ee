"""The workspace in which a curator builds and tunes a topic, inside the admin."""
