"""What a workflow's code sees."""
