"""Each run of one of our binaries carries out one request, which is JSON."""

def write_request(ctx, kind, request, stem = None):
    """Returns a new file that holds `request`. Its name starts with `stem`, or else with the target's."""
    file = ctx.actions.declare_file("{}.{}.json".format(stem or ctx.label.name, kind))
    ctx.actions.write(file, json.encode({kind: request}))
    return file
