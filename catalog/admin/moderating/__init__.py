"""The moderators' part of the admin: the review screen, resources and decisions."""
