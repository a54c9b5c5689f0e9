"""How a plugin's files become a virtual environment."""
