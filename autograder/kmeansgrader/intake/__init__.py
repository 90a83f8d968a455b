"""From an LMS download to submitted/: whose each upload is, and which of its files count."""
