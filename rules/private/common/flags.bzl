"""Build flags that set a default for a whole repository."""

FlagInfo = provider(doc = "The value of one of our build flags.", fields = ["value"])

def _flag_impl(ctx):
    return [FlagInfo(value = ctx.build_setting_value)]

int_flag = rule(implementation = _flag_impl, build_setting = config.int(flag = True))

string_flag = rule(implementation = _flag_impl, build_setting = config.string(flag = True))
