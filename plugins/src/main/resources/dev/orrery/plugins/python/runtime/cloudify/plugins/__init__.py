"""What Cloudify's built-in workflows share with users' workflows."""
