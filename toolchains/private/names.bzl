"""How the extension's repositories are named."""

def repository_name(*parts):
    return "_".join(["rules_formal"] + list(parts)).replace("-", "_")
