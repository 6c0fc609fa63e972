"""The concept space, the topic signatures of senses, and senses proposed from them."""
