"""Places, and finding their names in text."""
