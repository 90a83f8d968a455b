"""What a failure of kMeansCompute is likely to mean, in a beginner's words."""

START = (
    "It does not start from the means that the given line picks, in their order. Keep the given "
    "lines as they were, and do not choose, sort or replace the starting means yourself."
)
SEED_0 = "The start is wrong for seed 0. That is a seed like any other: pass it on unchanged."
FLOATS = "The data may come as a list or as whole numbers. Keep the given line that converts it."
NO_SEED = "The seed may be left out. Keep the def line as it was given."

ASSIGN = (
    "Some rows are not in the cluster of their nearest mean. Do you pick the smallest distance, "
    "try every row with every mean, and start the search afresh for each row?"
)
ONE_EACH = "It needs one cluster number for each row of data, from the last assignment only."
FROM_ONE = "Your clusters are numbered from 1, as in MATLAB. In Python they run from 0 to k−1."
AVERAGE = (
    "A mean is not the average of the rows in its own cluster. Check which rows you add up, and "
    "that you divide by how many of them there are."
)
ONE_MEAN_A_ROW = "It needs one row for each mean, and as many columns as data has."
NEVER_MOVE = "The means that you return are still the starting ones. Are the new ones ever stored?"
NO_AXIS = (
    "All the coordinates of each mean are the same. You average all the numbers of a cluster "
    "together, but each column needs an average of its own."
)
SOME_STAY = "One of the means never moves. Does your loop reach all of them, from 0 to k−1?"
FIRST_STEP = (
    "The very first iteration goes wrong. Do means move while rows are still being assigned? "
    "Assign all the rows first, then move each mean once, and not again after the loop."
)
LATER_STEP = (
    "A simple case works, but a longer run goes astray. Each iteration must start afresh: look for "
    "lists, sums or best distances that are set up only once, or means that move too early."
)

SAME_ARRAY = (
    "It stops after one iteration although the means moved. Most likely your old means and new "
    "means are the same array, so they never differ: = and [:] make no copy. If not, look at the "
    "direction of your test, and at the indentation of break and return."
)
NOT_REASSIGNED = (
    "The means come to rest too soon. Every iteration must assign all rows anew, to the means as "
    "they are by then. Is something, such as the best distance so far, set up only once?"
)
OLD_CLUSTERS = (
    "The means are right, but clusters is not the last assignment made. Is it an older one?"
)
NEVER_STARTS = (
    "Your loop does not run even once. Does it begin with a made-up movement, which can be smaller "
    "than tol? The first iteration must always run."
)
NEVER_STOPS = (
    "It must stop right after the first iteration here, since every movement is below tol. Is tol "
    "tested at all, and in every iteration? Unchanged clusters are not the stopping rule."
)
STALE = (
    "It stops at the right time, but returns the means from before the last move. Store the new "
    "means before you leave the loop."
)
ONE_MEAN = (
    "It stops too soon: the movement that you test is not the largest. Do you look at one mean "
    "only, perhaps because each overwrites the result of the one before?"
)
_LATE, _SOON = "It stops too late. ", "It stops too soon. "
# For the layout TWO_MOVES. Each wrong way to measure its first move gives another number (in the
# comments; the right one is 13.42), so the first tolerance to fail tells which way was used.
TOLERANCES = [
    (0.01, _SOON + "The loop must go on while any mean still moves by tol or more."),
    (100, _LATE + "Your movement is far too large. Is it squared, with no square root?"),  # 180
    (25, _LATE + "You seem to add up the movements of the means. Only the largest counts."),  # 32
    (
        18.5,  # 19.2
        _LATE + "You seem to take one norm of the whole table of movements. Take the length of "
        "each mean's own movement, and then the largest of those.",
    ),
    (16.5, _LATE + "You seem to add the changes of the coordinates. Use the 2-norm."),  # 18
    (
        15,  # 15.2
        _LATE + "You seem to take the 2-norm of the whole matrix, which is something else. Take "
        "the length of each mean's own movement, and then the largest of those.",
    ),
    (
        13.5,  # 14.7
        _LATE + "Your movement is a little too large. Do you take the norm down the columns? Each "
        "mean is a row.",
    ),
    (5, _SOON + "Do you square tol, divide the movement by something, or let signs cancel?"),
    (7, _SOON + "You seem to test the smallest movement, or one mean's. Test the largest."),  # 6
    (
        11.5,
        _SOON + "You seem to test the average movement, or a difference of two lengths.",
    ),  # 10.6
    (
        12.2,  # 12
        _SOON + "You seem to test each coordinate by itself. A mean's movement is the length (the "
        "2-norm) of its whole step.",
    ),
    (13.3, ONE_MEAN),  # 12.4
]
LATER_STOP = (
    "It stops rightly in the first iteration, but not in a later one. Measure each iteration's "
    "movement afresh, from where the means were just before it."
)
ACROSS = "A mean moves across the origin here. Subtract old from new, then take the length."
BY_DISTFUNC = "You seem to measure movement with distFunc. Movement is always the 2-norm."
EQUAL = "The movement is exactly tol here, which is not less than tol: the loop must go on."
ZERO = (
    "No movement is less than 0, so with tol = 0 only maxIter ends the loop. Do you also stop when "
    "nothing changes, or put a value of your own in the place of tol?"
)
AT_LIMIT = "Here the loop is ended by maxIter, not by tol. Does your code handle that way out too?"
TOO_MANY = "It runs more than maxIter iterations. Look at where your loop starts and ends."
TOO_FEW = "It runs fewer than maxIter iterations. Remember that a range omits its end."
OWN_LIMIT = "It gives up before maxIter. Is there a limit of your own in the loop?"

COUNT_LOW = (
    "The means are right, but numIter is too small. Count every iteration, the last one too, and "
    "remember that a loop's index starts at 0."
)
COUNT_HIGH = (
    "The means are right, but numIter is one too many. Check where the count starts, and that it "
    "does not go up once more on the way out, whether tol or maxIter ends the loop."
)
COUNT_FAR = (
    "The means are right, but numIter is far too large. Is it maxIter that you return, a count of "
    "something else, or a global variable that keeps counting from call to call?"
)
ONE_NUMBER = "It is a single number: how many iterations were run."

TIED_LATER = "A row ties in a later iteration. It goes to the first mean, wherever it was before."
EMPTY = (
    "A cluster has no rows here. Its mean must stay exactly where it last was: an average of no "
    "rows is nan, and the mean must not become zero, jump elsewhere or be dropped."
)
REFILLS = "A cluster that was empty can win rows again, and a single row is enough to move it."
LONELY = (
    "A cluster is down to one row here: row 0, the point (0, 0). It is not empty. Decide that by "
    "the number of rows, not by their values or positions."
)
ROUNDED = "The means are not the exact averages. Do not round them, or change their number type."
NEGATIVE = "Negative numbers go wrong."
UNITS = (
    "These numbers are tiny or huge. Is there a fixed number in your code, such as a rounding, a "
    "'close enough' or a 'big' starting value?"
)
OTHER_K = "Your code seems to expect a certain number of means or rows. Take k as it is given."
OTHER_D = "Your code seems to expect two columns. Take their number from the shape of data."
MANY_ROWS = "There are many rows here, and they repeat. Each one counts towards the average."
