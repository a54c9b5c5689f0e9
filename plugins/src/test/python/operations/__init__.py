"""What an operation's code sees."""
