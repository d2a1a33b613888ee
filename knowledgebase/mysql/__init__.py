"""Django's MySQL backend, made safe for a network that may fail or be overheard."""
