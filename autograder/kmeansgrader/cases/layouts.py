"""Small sets of points that each tell one story about k-means.

Each lists its rows in the order in which initialMeans will pick them, so a run starts from the
first k. All averages are whole and no distances tie, unless that is the point.
"""

import numpy as np

# Three groups far apart, which settle after one move.
EASY = np.array([(2, 0), (30, 34), (62, 58), (0, 4), (10, 2), (34, 28), (58, 66)])
# The means move by 6, 13.4 and 12.4, then by 8.5, 0 and 5.
TWO_MOVES = np.array([(18, 24), (42, 6), (12, 48), (54, 30), (18, 12), (36, 36), (36, 42)])
# The largest moves are 19, 17.9, 14.4 and 8.1, by different means. One rests, then moves again.
SLOW = np.array(
    [(42, 0), (54, 36), (48, 18), (6, 12), (36, 36), (6, 36), (18, 42), (60, 6), (60, 42)]
)
MOVES_BY_5 = np.array([(10, 0), (30, 30), (60, 60), (0, 0), (30, 34)])
# The third mean moves once, and then loses all its rows.
EMPTIES = np.array([(6, 42), (0, 36), (18, 48), (36, 12), (30, 0), (24, 0)])
REFILLS = np.array([(24, 60), (12, 24), (12, 36), (120, 24), (60, 24), (24, 36)])
# The third mean is left with the row (0, 0) alone.
LONELY = np.array([(-48, -36), (-48, -18), (-48, 0), (0, 0), (-24, -42), (-18, -36), (-54, -30)])
TIED = np.array([(0, 0), (12, 0), (6, 30), (6, -4)])
ALL_TIED = np.array([(12, 0), (6, 6), (0, 0), (6, 0)])
TIED_LATER = np.array([(0, 0), (120, 0), (300, 40), (48, 0), (72, 0), (132, 0), (156, 0)])
# (20, 0) is nearest to the first mean by manhattan, but to the second by euclidean.
BY_STREETS = np.array([(10, 0), (26, 6), (50, 40), (20, 0), (0, 0), (54, 42)])
# (10, 0) is nearest to the second mean by euclidean, but to the first by manhattan.
BY_AIR = np.array([(0, 0), (16, 6), (50, 40), (10, 0), (22, 12), (54, 42)])
BY_RATIO = np.array([(10, 10), (200, 10), (100, 400), (90, 10)])
