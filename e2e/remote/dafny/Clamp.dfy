function Clamp(x: int): (clamped: int)
  ensures 0 <= clamped <= 9
{
  if x < 0 then 0 else if x > 9 then 9 else x
}
