// `Wrong` reads the setting, and says that it reads nothing.

class Setting {
  var size: nat
}

method Wrong(setting: Setting) returns (buffer: array<int>)
  reads {}
{
  buffer := new int[setting.size];
}
