"""What each learning management system reads and writes."""
