"""Where in an answer each rule is usually dealt with."""

RETURN = (r"^return\b",)
_DISTANCE = (r"euclidean|manhattan|norm\(|cdist|\*\* ?2|square|abs\(|dot\(", r"[\w\]] ?- ?mean")
_CALL = r"kMeansCompute\("

# Patterns for the line, the best first. An `if` that leaves its loop is read as ending in "break".
NEAR = {
    "labels": ("meansLabels", r"argmin|index\("),
    "any labels": ("meansLabels",),
    "distFunc": _DISTANCE,
    "Euclidean": _DISTANCE,
    "ties": (r"<=|where\(|sort",),
    "any size": (r"range\(\d+\)|:2\]|, ?2\)\)|\[2\]",),
    "start": (r"random|\[\d?:k\b|order ?=|transpose|swapaxes", _CALL),
    "tolerance": (r"(if|while)\b.*\btol\b", r"\btol\b", "^if.*break", "^while", "^for"),
    "maxIter": ("maxIter", "^while|^for"),
    "numIter": (r"\+= ?1",),
    "empty clusters": (r"^if.*(len\(|size|any\(|[>=] ?0)", r"mean\(|average"),
    "settings": (_CALL,),
    "scale": (r"/ ?25|max\(", _CALL),
    "ratio": ("/",),
    "whole bits": ("log|bit_length",),
    "result": RETURN,
}
# For these, the line at fault is the one that first makes a wrong value.
FOLLOWED = {
    *("average", "empty clusters", "any scale", "arguments unchanged"),
    *("palette", "rounding", "index bits", "palette bits"),
}
