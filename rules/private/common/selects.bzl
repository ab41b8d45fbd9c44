"""For macros whose attributes take values of two types."""

def is_list(value):
    """A macro cannot look inside a select(), but it can print one.

    Args:
        value: An attribute of a macro.

    Returns:
        Whether it is a list, or a select() of lists.
    """
    if type(value) != "select":
        return type(value) in ["list", "tuple"]
    text = repr(value).replace("select({", "")
    return "[" in text and "{" not in text.partition("[")[0]
