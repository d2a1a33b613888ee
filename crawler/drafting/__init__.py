"""A language model's drafts of the likeliest finds. They are suggestions, and change nothing by themselves."""
