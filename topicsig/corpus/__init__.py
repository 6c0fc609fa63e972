"""Files to documents to passages, into the index; and contexts out of it."""
