"""The instructor's side: releasing, grading and returning the k-means assignment."""
