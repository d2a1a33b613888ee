"""The processes of a running knowledge base: the web server and two clusters of workers."""
