"""What plugins borrow from Cloudify's script plugin."""
