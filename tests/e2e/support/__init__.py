"""What the end-to-end and acceptance tests share."""
