"""“Suggest a link”, by which a visitor feeds the crawler and the review queue."""
