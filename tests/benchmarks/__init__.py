"""`make bench` measures speed, memory and regret. It asserts nothing: read the tables."""
