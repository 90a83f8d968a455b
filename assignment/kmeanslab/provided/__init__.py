"""The functions that the notebooks hand to students: distances, data, images and plots."""
