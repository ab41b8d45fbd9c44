"""For macros whose attributes take values of two types."""

def is_list(value):
    """Whether `value` is a list, or a select() of lists. A macro cannot look inside a select(), but it can print one."""
    if type(value) != "select":
        return type(value) in ["list", "tuple"]
    text = repr(value).replace("select({", "")
    return "[" in text and "{" not in text.partition("[")[0]
