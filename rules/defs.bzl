"""Every rule of rules_formal. Each family also has a file of its own, such as `tla.bzl`."""

load(
    ":tla.bzl",
    _TlaInfo = "TlaInfo",
    _pluscal_library = "pluscal_library",
    _tla_check = "tla_check",
    _tla_check_test = "tla_check_test",
    _tla_library = "tla_library",
    _tla_simulate = "tla_simulate",
    _tla_simulate_test = "tla_simulate_test",
)

TlaInfo = _TlaInfo
pluscal_library = _pluscal_library
tla_check = _tla_check
tla_check_test = _tla_check_test
tla_library = _tla_library
tla_simulate = _tla_simulate
tla_simulate_test = _tla_simulate_test
