"""Database helpers that know nothing of the subject: chunks, bulk writes, the change log and errors."""
