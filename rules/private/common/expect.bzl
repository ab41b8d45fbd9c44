"""The attribute `expect`, which every check has."""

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
