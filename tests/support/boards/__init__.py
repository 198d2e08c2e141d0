"""Real and scripted MicroPython boards."""
