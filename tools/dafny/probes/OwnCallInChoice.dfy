// `Wrong` is not negative.

ghost function Wrong(): int
  ensures var same: int :| same == Wrong(); true
  ensures Wrong() < 0
{ 7 }
