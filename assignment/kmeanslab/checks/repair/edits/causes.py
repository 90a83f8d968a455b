"""What a student is told when an edit of some kind mends their function. None gives the edit."""

ARGUMENTS = "The arguments of a call are not what it needs: one is missing, extra or out of order."
AXIS = (
    "A sum, average or search runs over the whole array or along the wrong axis. Unlike MATLAB, "
    "NumPy takes all the numbers together unless it is told an axis."
)
BRACKETS = "The brackets do not fit. Round ones call a function, and square ones index an array."
COMPARISON = "A test does not say what the rule says. Think through the case of equal values too."
COPY = "Two names stand for one array, so changing one changes both: = and slices make no copy."
DISCARDED = "A value is worked out, but it is not kept."
EXTRA = "Something here should not be done at all."
FIXED = "A fixed number here is not right for every input."
FORM = "A value does not have the shape or the scale that the code after it needs."
FUNCTION = "A function or method here does another job than the one that is needed."
GIVEN = "The given lines must stay as they were, and their values must be the ones that you use."
LIST = (
    "A plain list is used as if it were an array. On a list, == gives one False for the whole of "
    "it, and * repeats it."
)
MISSING = "A step is missing: a variable is not set or brought up to date, or a loop is not left."
NAME = "The wrong variable is used."
NO_VALUE = "A variable is overwritten here with something that it should not hold."
OFF_BY_ONE = "A count or position is off by one. Python counts from 0, and a range omits its end."
OPERATOR = "The arithmetic does not do what is needed."
ORDER = "Two values are in each other's place."
OVERFLOW = "The number type does not fit. In uint8, 3 − 5 is 254, and integers drop fractions."
PLACE = (
    "A line is in the wrong place, so it runs too often, too seldom or too early. Look at its "
    "indentation, and at which loop it belongs to."
)
POWER = "In Python ^ is not a power. On whole numbers it mixes their bits, and gives no error."
RESULTS = "The values and the names for them do not match, in number or in order."
RETURN = "The result is never handed back."
REUSED = "A loop's variable has the name of another variable, and overwrites it."
ROUNDING = "A number is not made whole where it has to be, or not in the right way."
SPELLING = "A name is not one that Python knows."
UNUSED = "An argument or a variable that is needed here is never used."
SYNTAX = "Python cannot read this as it is written."
