"""Each run of one of our binaries carries out one request, which is JSON."""

def write_request(ctx, kind, request):
    """Returns a new file that holds `request`."""
    file = ctx.actions.declare_file("{}.{}.json".format(ctx.label.name, kind))
    ctx.actions.write(file, json.encode({kind: request}))
    return file
