"""What supervised learning is: a lesson with no operations."""
