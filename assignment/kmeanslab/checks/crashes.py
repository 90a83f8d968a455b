"""What a call that gave no result means, in a beginner's words."""

import re

from ..calling.calls import CallFailed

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
# The first pattern that is found in the error's message decides.
_ERRORS = {
    "^UnboundLocalError": "A variable is used before it has a value. Is it set only inside an if, "
    "or inside a loop that did not run?",
    "^NameError: name '(labels?KMeans|kMeansCompute)'": "It calls a Part I function that is not "
    "there. In Part I, run that function's cell. In Part II, save Part I and run the cell with "
    "loadFunctions.",
    "^NameError: name '(ceil|floor|log|log2|sqrt|zeros|ones|mean|argmin|inf|reshape)'": "Python "
    "does not know this name by itself. It is one of NumPy's, and those begin with np.",
    "^NameError: name 'norm'": "Python does not know this name by itself. It is in np.linalg.",
    "'numpy' has no attribute '(int|float|bool)'": "NumPy no longer has this name. Python's own "
    "int, float and bool do the job.",
    "module '.*' has no attribute": "The library has nothing of this name. Check its spelling.",
    "as a data type": "A shape goes in as one argument, in brackets of its own, such as (4, 2). "
    "A second argument is taken as the number type.",
    "^NameError": "Python does not know this name. Check its spelling, and that it is a parameter, "
    "is set in your function, or is defined in a cell that you have run.",
    "^(ModuleNotFound|Import)Error": "It imports something that is not installed.",
    "^EOFError": "It asks for input. Everything that it needs is in its arguments.",
    "^RecursionError": "It calls itself without end.",
    "ndarray' object is not callable": "An array is followed by round brackets, as in MATLAB. "
    "Python indexes with square ones. Or has an array taken the name of a function?",
    "object is not callable": "A variable has taken the name of a function, such as min, max or "
    "sum, perhaps in another cell. Rename it, and restart the kernel.",
    "positional argument": "A function gets the wrong number of arguments. Compare the call with "
    "its def line, and keep the def line that you were given.",
    "truth value of an array": "An if or a while tests a whole array. It needs one number, or one "
    "True or False.",
    "only integer|indices must be|arrays used as indices|interpreted as an integer": "A position "
    "or a size is not an integer. np.zeros and / give floats, and a plain list takes one position. "
    "Or are two arguments of a call swapped?",
    "out of bounds|out of range": "A position is past the end. Python counts from 0, so the last "
    "of n is n−1. Are rows and columns mixed up?",
    "too many indices|invalid index to scalar": "An array has fewer dimensions than you index.",
    "broadcast|reshape|did not match|inhomogeneous|with a sequence": "The shapes of two arrays do "
    "not fit. Print the shape of each one in this line.",
    "values to unpack|cannot unpack": "There are more or fewer names than values to put in them.",
    "bitwise_xor|for \\^": "In Python ^ is not a power. That is written **.",
    "NoneType": "A value is None. Does a helper lack its return? Note that append gives None.",
    "^ZeroDivisionError": "It divides by zero.",
    "Cannot cast|^OverflowError": "A result does not fit the array's number type. Work in floats.",
    "^AttributeError": "This value has no such part. Is it a list where you expect an array, "
    "or the other way round, or is the name misspelt?",
}


def meaning_of(failure: CallFailed) -> str:
    """Never quotes the error's message, which may hold numbers from a hidden input."""
    if failure.kind in _KINDS:
        return _KINDS[failure.kind]
    found = (meaning for pattern, meaning in _ERRORS.items() if re.search(pattern, failure.message))
    return next(found, "Start from the line at which Python stopped.")
