"""Small tools that know nothing of senses: arrays, batches, processes and optional dependencies."""
