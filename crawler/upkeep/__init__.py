"""What keeps a catalogue true, fresh and within bounds as the years pass."""
