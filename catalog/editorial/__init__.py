"""The curator's own voice in the catalogue: Markdown, collections and embeds."""
