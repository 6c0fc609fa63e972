"""An English wordnet as an inventory of senses: its files, and its tables in the store."""
