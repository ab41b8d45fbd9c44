"""Many checks of one model, in tiers."""

load("//rules/private/common:paths.bzl", "shown_label")
load(":tla_macros.bzl", "tla_check")

# What tells rows apart in a report, beside their constants.
_SHOWN = ["module", "config", "env", "duration"]

def _merged(common, row):
    merged = {name: value for name, value in (common | row).items() if value != None}
    for name in [name for name in row if type(row[name]) == "dict" and type(common.get(name)) == "dict"]:
        merged[name] = common[name] | row[name]
    return merged | {"tags": common.get("tags", []) + (row.get("tags") or [])}

def _settings(row):
    settings = {name: row[name] for name in _SHOWN if row.get(name)} | {"constants": row.get("constants") or {}}
    flat = {}
    for name, value in settings.items():
        flat |= value if type(value) == "dict" else {name: value}
    return {name: str(value) for name, value in flat.items() if type(value) != "select"}

def tla_matrix(name, rows, tiers = ["quick", "full"], **kwargs):
    """A check for each row, named `<name>_<row>`, and a test suite for each tier, named `<name>_<tier>`.

    The suite of a tier has its own rows and those of the tiers before it. The suite `<name>` has all. Each check has the tag
    `tier-<tier>`.

    Args:
        name: The start of the targets' names.
        rows: By the row's name, its attributes. They replace the common ones, but dicts are merged, `tags` are added, and
            `None` leaves one out. `tier` is by default the first. `rule` is by default `tla_check`, and may be a macro such as
            `tla_simulate`.
        tiers: Their names, from the quickest.
        **kwargs: The attributes that the rows have in common, such as `module`.
    """
    if type(rows) != "dict" or not rows or [row for row in rows.values() if type(row) != "dict"]:
        fail("`rows` must be a dict from each row's name to a dict of its attributes, with at least one row.")
    members = {tier: [] for tier in tiers}
    for index, (row_name, row) in enumerate(rows.items()):
        attributes = _merged(kwargs, row)
        rule, tier = attributes.pop("rule", tla_check), attributes.pop("tier", tiers[0])
        if tier not in tiers:
            fail("the row {} is in the tier {}, but `tiers` has only: {}".format(row_name, tier, ", ".join(tiers)))
        if row_name in tiers:
            fail("{} is the name of both a row and a tier, so two targets would be called {}_{}.".format(row_name, name, row_name))
        attributes["tags"].append("tier-" + tier)
        rule(name = "{}_{}".format(name, row_name), matrix_row = json.encode({
            "index": index,
            "label": shown_label(native.package_relative_label(name)),
            "row": row_name,
            "settings": _settings(row),
            "tier": tier,
            "tiers": tiers,
        }), **attributes)
        for later in tiers[tiers.index(tier):]:
            members[later].append("{}_{}".format(name, row_name))

    # A suite with no `tests` would stand for the whole package. As `manual`, one adds no row to a wildcard.
    suites = {"{}_{}".format(name, tier): tests for tier, tests in members.items() if tests} | {name: members[tiers[-1]]}
    for suite, tests in suites.items():
        native.test_suite(name = suite, tests = tests, tags = ["manual"], visibility = kwargs.get("visibility"))
