"""Resources and lists, to and from the files that people have."""
