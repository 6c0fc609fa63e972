"""From documents to answers, with stored models or a model file."""
