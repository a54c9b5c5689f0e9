"""What plugins borrow from the code of Cloudify's own node types."""
