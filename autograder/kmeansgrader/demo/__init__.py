"""A made-up class, taken from its uploads to the LMS's grade file."""
