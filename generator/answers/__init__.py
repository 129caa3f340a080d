"""What the commands answer from a finished build: look-ups, predictions and new lists."""
