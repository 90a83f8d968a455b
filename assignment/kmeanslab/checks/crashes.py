"""What a call that gave no result means, in a beginner's words."""

import re

from ..calling.calls import CallFailed
from ..project import FUNCTIONS, OTHER_SPELLINGS

NO_RETURN = (
    "It comes to its end without a return that has a value. Printing a result is not enough, and "
    "a return inside an if or a loop may never be reached."
)
_KINDS = {
    "unwritten": "It still raises NotImplementedError. Write your code in the place of that line, "
    "delete the line, and run the cell again.",
    "toolbox": "It hands its job to a toolbox, which earns no points. Use only NumPy, "
    "scipy.spatial, the standard library and the provided helpers.",
    "endless": "It goes on and on. A while loop ends only when its condition turns false, or "
    "at a break or a return.",
    "syntax": "Python cannot read this code. Check its brackets, colons and indentation.",
}
# What Python's own messages mean. The first pattern that is found in one decides.
_ERRORS = {
    "^UnboundLocalError": "A variable is used before any line that sets it has run.",
    "^NameError: name '(ceil|floor|log2?|sqrt|zeros|ones|mean|argmin|inf|reshape)'": "Python does "
    "not know this name by itself. It is one of NumPy's, and those begin with np.",
    "^NameError: name 'norm'": "Python does not know this name by itself. It is in np.linalg.",
    f"^NameError: name '({'|'.join([*FUNCTIONS, *OTHER_SPELLINGS])})'": "It calls a function of "
    "yours that is not there. Run that function's cell. If it is in another notebook, save that, "
    "and run the cell with loadFunctions.",
    "^NameError": "Python does not know this name. It is no parameter, and neither your function "
    "nor a cell that you have run sets it. Capitals count.",
    "'numpy' has no attribute '(int|float|bool)'": "NumPy no longer has this name. Python's own "
    "int, float and bool do the job.",
    "module '.*' has no attribute": "The library has nothing of this name.",
    "as a data type": "A shape goes in as one argument, in brackets of its own, such as (4, 2). "
    "A second argument is taken as the number type.",
    "^(ModuleNotFound|Import)Error": "It imports something that is not installed.",
    "^EOFError": "It asks for input. Everything that it needs is in its arguments.",
    "^RecursionError": "It calls itself without end.",
    "object is not callable": "Round brackets follow something that is not a function. Arrays are "
    "indexed with square ones, and a variable called min or sum hides that function.",
    "positional argument": "A function gets the wrong number of arguments.",
    "truth value of an array": "An if or a while tests a whole array. It needs one number, or one "
    "True or False.",
    "only integer|indices must be|arrays used as indices|interpreted as an integer": "A position "
    "or a size is not an integer. np.zeros and / give floats, and a plain list takes one position.",
    "out of bounds|out of range": "A position is past the end. Python counts from 0, so the last "
    "of n is n−1.",
    "too many indices|invalid index to scalar": "An array has fewer dimensions than you index.",
    "broadcast|reshape|did not match|inhomogeneous|with a sequence": "The shapes of two arrays do "
    "not fit. Print the shape of each one in this line.",
    "values to unpack|cannot unpack": "There are more or fewer names than values to put in them.",
    "bitwise_xor|for \\^": "In Python ^ is not a power. That is written **.",
    "NoneType": "A value is None, which is what append gives, and any function with no return.",
    "^ZeroDivisionError": "It divides by zero.",
    "Cannot cast|^OverflowError": "A result does not fit the array's number type.",
    "^AttributeError": "This kind of value has no part of that name. Lists and arrays differ here.",
}


def meaning_of(failure: CallFailed) -> str:
    """Never quotes the error's message, which may hold numbers from a hidden input."""
    if failure.kind in _KINDS:
        return _KINDS[failure.kind]
    found = (meaning for pattern, meaning in _ERRORS.items() if re.search(pattern, failure.message))
    return next(found, "Start from the line at which Python stopped.")
