"""Rules that drive programs through a model's behaviours."""

tla_replay_check = None
tla_replay_check_test = None
tla_traces = None
