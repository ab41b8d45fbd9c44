"""Checks and reads the attributes that several families have."""

# What the JVM and our tool use beside the heap.
OVERHEAD_MEGABYTES = 256

def require_positive(name, value):
    if value < 1:
        fail("`{}` is {}, but must be at least 1.".format(name, value))
    return value

def heap_megabytes(heap):
    number, megabytes = heap[:-1], {"g": 1024, "m": 1}.get(heap[-1:].lower())
    if not (number.isdigit() and megabytes):
        fail("`heap` is {}, but must be a whole number and a unit, such as \"512m\" or \"4g\".".format(repr(heap)))
    return require_positive("heap", int(number) * megabytes)

def expand(ctx, attribute, text):
    # TLC runs in a copy of the runfiles, so a location is a path there.
    text = text.replace("$(location ", "$(rootpath ").replace("$(locations ", "$(rootpaths ")
    return ctx.expand_make_variables(attribute, ctx.expand_location(text, getattr(ctx.attr, "data", [])), {})

def check_expect(expect, bare, named):
    """Fails unless `expect` is well-formed.

    Args:
        expect: The attribute.
        bare: The values that may stand alone.
        named: The kinds of violation that may come with a name.
    """
    kind, _, name = expect.partition(":")
    if expect not in bare and not (kind in named and name):
        fail("`expect` is {}, but must be one of: {}".format(repr(expect), ", ".join(bare + [each + ":Name" for each in named])))

# The value of an attribute that defers to a boolean one, where a macro puts a boolean or a select() of them.
BY_CHOICE = "<by choice>"

def has_booleans(value):
    """A macro cannot look inside a select(), but it can print one."""
    return type(value) == "bool" or (type(value) == "select" and (": True" in repr(value) or ": False" in repr(value)))
