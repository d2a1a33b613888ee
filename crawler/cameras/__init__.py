"""Does the I/O that the judges of webcams and places ask for, and keeps cameras in the catalogue up to date."""
