"""The shared table: vectors for all lemmas and for all of WordNet's senses, and scoring with them."""
