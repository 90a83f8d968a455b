"""The grade stage: from submitted/ to the gradebook and autograded/."""
