"""Hands a list of dicts to a rule, which has no attribute of that type."""

def json_items(attribute, value):
    """Encodes each dict.

    Args:
        attribute: Its name, for messages.
        value: A list of dicts or of their JSON texts, or a select() of lists of such texts.

    Returns:
        The value of a `string_list`.
    """
    if type(value) in ["list", "tuple"]:
        return [each if type(each) == "string" else json.encode(each) for each in value]
    if type(value) != "select":
        fail("`{}` must be a list of dicts.".format(attribute))

    # In a printed text, each quote has a backslash before it.
    if "[{\"" in repr(value) or "\", {\"" in repr(value):
        fail("a macro cannot convert the dicts of a select(). In `{}`, write each as `json.encode({{...}})`.".format(attribute))
    return value
