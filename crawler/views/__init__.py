"""The curator's pages and forms, inside the admin, and the public form for suggestions."""
