"""What a workflow's script has in a simulation or a replay test."""
