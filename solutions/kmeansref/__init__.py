"""The tuned k-means behind `kmeans-course compress`. It never reaches the handout."""
