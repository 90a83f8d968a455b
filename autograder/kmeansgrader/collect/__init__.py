"""From an LMS download to submitted/: whose each upload is, and which of its files count.

download  what the LMS gives the instructor: a zip or a folder
upload    what one uploader handed in at one time
copy      one file of an upload, as a candidate for one name in submitted/
guest     a student known only from the download or a report, not from the roster
"""

from .stage import collect, gather

__all__ = ["collect", "gather"]
