"""What the policies did, with intervals, tables and plots."""
